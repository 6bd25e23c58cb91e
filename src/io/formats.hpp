// One reader and one writer for each type of file. Readers give arrays on the CPU.
#pragma once

#include "cisoid/io.hpp"
#include "file.hpp"

namespace cisoid::io {

Recording read_wav(const InputFile& file);
WriteReport write_wav(const OutputFile& file, const Array& samples, const WriteOptions& options);

Recording read_npy(const InputFile& file);
void write_npy(const OutputFile& file, const Array& samples);

void write_text(const OutputFile& file, const Array& samples);

}  // namespace cisoid::io
