// The kernels of an Order, by its task.
#pragma once

#include "backend/order.hpp"
#include "cuda/kernel_writer.hpp"

namespace cisoid::cuda {

Prepared prepare(Memory& memory, const backend::Order& order, const backend::Sort& sort);
Prepared prepare(Memory& memory, const backend::Order& order, const backend::Select& select);
Prepared prepare(Memory& memory, const backend::Order& order, const backend::RankFilter& filter);

// A RankFilter's two methods. The first gives null if its registers or its tile would not fit.
Prepared by_network(Memory& memory, const backend::Order& order, const backend::RankFilter& filter);
Prepared by_sliding(Memory& memory, const backend::Order& order, const backend::RankFilter& filter);

// A writer with what the kernels over rows share: Value, rank, rows, length, locate_row, load and
// store. Lanes may lie up to `overhang` points past the end of a row.
KernelWriter row_writer(const backend::Order& order, std::int64_t overhang);

}  // namespace cisoid::cuda
