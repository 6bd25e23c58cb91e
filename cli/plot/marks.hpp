#pragma once

#include "plot/canvas.hpp"

namespace cisoid::cli {

// Draws a panel's data inside its box.
void draw_marks(Canvas& canvas, const Panel& panel, const Box& box);

// The colours that the panel's colour bar stands for.
Palette palette_of(const Panel& panel);

}  // namespace cisoid::cli
