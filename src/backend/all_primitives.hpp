// For code that makes or visits a Primitive, which needs every alternative to be complete.
#pragma once

#include "backend/matmul.hpp"
#include "backend/order.hpp"
#include "backend/primitives.hpp"
#include "backend/spectral.hpp"
