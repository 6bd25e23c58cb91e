#include <cisoid/io.hpp>
#include <iostream>

int main() { std::cout << cisoid::io::read("taps.npy").samples; }
