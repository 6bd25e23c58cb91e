# Everything that a build needs but the CUDA toolkit, on any 64-bit Linux. See docs/installing.md.
name: cisoid
channels:
  - conda-forge
  - nodefaults
dependencies:
  - ccache
  - cmake
  - gxx_linux-64
  - ninja
  - pkg-config
  - python
  - sysroot_linux-64=2.28
  # The library
  - eigen
  - fmt
  - libhwy
  # Files
  - libsndfile
  - mpg123
  - nlohmann_json
  - openssl
  # The tool
  - cairo
  - cli11
  - libjpeg-turbo
  - libpng
  - libtiff
  # What pkg-config wants to find beside Cairo and libtiff
  - expat
  - freetype
  - liblzma-devel
  - xorg-xorgproto
  - zlib
  # Tests and benchmarks
  - benchmark
  - fftw
  - gmock
  - gtest
