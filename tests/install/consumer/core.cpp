#include <cisoid/cisoid.hpp>
#include <iostream>

int main() { std::cout << cisoid::convolve(cisoid::array({1, 2, 3}), cisoid::array({1, 10})); }
