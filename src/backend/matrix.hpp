// Small square matrices of wide numbers, for the tables of a Recurrence.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace cisoid::backend {

template <typename T>
class Matrix {
 public:
  explicit Matrix(int size = 0) : size_(size), entries_(static_cast<std::size_t>(size) * size) {}

  [[nodiscard]] int size() const { return size_; }
  T& operator()(int row, int column) { return entries_[place(row, column)]; }
  const T& operator()(int row, int column) const { return entries_[place(row, column)]; }

  // Zeros are skipped, so a block-triangular matrix stays so even where its powers overflow.
  Matrix operator*(const Matrix& right) const {
    Matrix product(size_);
    for (int row = 0; row < size_; ++row) {
      for (int k = 0; k < size_; ++k) {
        const T factor = (*this)(row, k);
        if (factor == T{}) continue;
        for (int column = 0; column < size_; ++column) {
          if (right(k, column) == T{}) continue;
          product(row, column) = product(row, column) + factor * right(k, column);
        }
      }
    }
    return product;
  }

  // By squaring. The exponent is at least 1.
  [[nodiscard]] Matrix power(std::int64_t exponent) const {
    Matrix result = *this;
    std::int64_t bit = 1;
    while (bit <= exponent / 2) bit *= 2;
    for (bit /= 2; bit > 0; bit /= 2) {
      result = result * result;
      if ((exponent & bit) != 0) result = result * *this;
    }
    return result;
  }

 private:
  [[nodiscard]] std::size_t place(int row, int column) const {
    return static_cast<std::size_t>(row) * size_ + column;
  }

  int size_;
  std::vector<T> entries_;
};

}  // namespace cisoid::backend
