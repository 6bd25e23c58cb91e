# A test of each GPU kernel. Like any suite it runs on the devices that the machine has. Where there
# is a CUDA toolkit it also runs on the emulator, which takes the place of CUDA's libraries.
cisoid_add_tests(kernels)
foreach(kibibytes 64 99)
  add_test(NAME kernels_in_${kibibytes}_kib COMMAND kernels_tests --gtest_filter=*Spectral*cuda*:*Polyphase*cuda*)
  set_tests_properties(kernels_in_${kibibytes}_kib PROPERTIES ENVIRONMENT CISOID_SHARED_KIB=${kibibytes}
    SKIP_REGULAR_EXPRESSION "Running 0 tests")
endforeach()

find_program(host_compiler g++)
find_library(fftw fftw3)
if(NOT CUDAToolkit_FOUND OR NOT host_compiler OR NOT fftw)
  add_test(NAME kernels_emulated COMMAND ${CMAKE_COMMAND} -E echo "Skipped: needs CUDA, g++ and FFTW")
  set_tests_properties(kernels_emulated PROPERTIES SKIP_REGULAR_EXPRESSION Skipped)
  return()
endif()

set(folder ${CMAKE_CURRENT_BINARY_DIR}/emulator)
set(intrinsics ${CMAKE_CURRENT_SOURCE_DIR}/emulator/intrinsics.hpp)
set(flags -std=c++20 -g1 -fPIC -fno-strict-aliasing -fno-sanitize-recover=all
  -fsanitize=address,alignment,signed-integer-overflow)
list(JOIN flags " " flag_text)

# Precompiled, since it is most of a small kernel's compile time.
add_custom_command(OUTPUT ${folder}/intrinsics.hpp.gch DEPENDS ${intrinsics}
  COMMAND ${CMAKE_COMMAND} -E copy ${intrinsics} ${folder}/intrinsics.hpp
  COMMAND ${host_compiler} ${flags} -w -x c++-header ${folder}/intrinsics.hpp -o ${folder}/intrinsics.hpp.gch)

add_library(cisoid_emulator SHARED emulator/capture.cpp emulator/cufft.cpp emulator/driver.cpp
  emulator/launcher.cpp emulator/nvrtc.cpp ${folder}/intrinsics.hpp.gch)
set_target_properties(cisoid_emulator PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${folder})
target_include_directories(cisoid_emulator PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_include_directories(cisoid_emulator SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(cisoid_emulator PRIVATE ${fftw} ${CMAKE_DL_LIBS})
target_compile_definitions(cisoid_emulator PRIVATE
  CISOID_HOST_COMPILE="${host_compiler} ${flag_text} -shared -include '${folder}/intrinsics.hpp'"
  # The process has loaded the default libraries already, and the linker is slow to read them.
  CISOID_HOST_LINK="'${folder}/libcisoid_emulator.so' -nodefaultlibs -lubsan")

file(STRINGS ${CUDAToolkit_LIBRARY_DIR}/../include/cufft.h cufft_version REGEX "define CUFFT_VER_MAJOR")
string(REGEX MATCH "[0-9]+" cufft_version "${cufft_version}")
file(MAKE_DIRECTORY ${folder})
foreach(name libcuda.so.1 libnvrtc.so.${CUDAToolkit_VERSION_MAJOR} libcufft.so.${cufft_version})
  file(CREATE_LINK libcisoid_emulator.so ${folder}/${name} SYMBOLIC)
endforeach()

execute_process(COMMAND ${host_compiler} -print-file-name=libasan.so
  OUTPUT_VARIABLE asan OUTPUT_STRIP_TRAILING_WHITESPACE)
file(CONFIGURE OUTPUT ${folder}/emulate CONTENT [[#!/bin/sh
# Runs a program with the emulator as its GPU.
export CISOID_DEVICE=cuda CISOID_EMULATOR_DIR="${CISOID_EMULATOR_DIR:-@folder@/kernels}"
export CISOID_CACHE_DIR="$CISOID_EMULATOR_DIR/cache"
export ASAN_OPTIONS=detect_leaks=0:detect_stack_use_after_return=0
LD_LIBRARY_PATH="@folder@:$LD_LIBRARY_PATH" LD_PRELOAD="@asan@" exec "$@"
]] @ONLY)
file(CHMOD ${folder}/emulate FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)

add_test(NAME emulator_reset COMMAND ${CMAKE_COMMAND} -E rm -rf ${folder}/kernels ${folder}/formulas)
set_tests_properties(emulator_reset PROPERTIES FIXTURES_SETUP emulator)

# Each half of the suite runs with threads in order, and then, on the kernels that are by now
# compiled, in reverse order and with a small card's shared memory.
foreach(shard 0 1)
  set(sharding GTEST_TOTAL_SHARDS=2 GTEST_SHARD_INDEX=${shard})
  add_test(NAME kernels_emulated_${shard} COMMAND ${folder}/emulate $<TARGET_FILE:kernels_tests>)
  set_tests_properties(kernels_emulated_${shard} PROPERTIES ENVIRONMENT "${sharding}"
    FIXTURES_REQUIRED emulator FIXTURES_SETUP generated_kernels)
  add_test(NAME kernels_emulated_reversed_${shard} COMMAND ${folder}/emulate $<TARGET_FILE:kernels_tests>)
  set_tests_properties(kernels_emulated_reversed_${shard} PROPERTIES
    ENVIRONMENT "${sharding};CISOID_EMULATOR_ORDER=reverse" FIXTURES_REQUIRED generated_kernels)
endforeach()
add_test(NAME kernels_emulated_small_card COMMAND ${folder}/emulate $<TARGET_FILE:kernels_tests>
  --gtest_filter=*Spectral*:*Polyphase*)
set_tests_properties(kernels_emulated_small_card PROPERTIES
  ENVIRONMENT CISOID_SHARED_KIB=64 FIXTURES_REQUIRED generated_kernels)

# Formulas get other plans on a GPU than on the CPU. Each kernel takes half a second to compile, so
# only these few run. They keep their kernels apart from those that NVRTC is given.
set(signal_slice
  Hilbert.PadsOrCutsAnyAxis  # A phase shift by pairs, and an odd length.
  Convolve.MatchesTheDefinitionInThreeDimensions  # Half spectra.
  Convolve.OverlapSaveTakesAnyFilterLengthAndEitherOrder  # Frames in pairs.
  Circular.ThePeakIsAtTheShift
  Resample.SplitsAndJoinsTheNyquistBin
  Welch.DoublesOnlyTheBinsThatHaveAMirrorImage
  Welch.FindsTheMeansOfSegmentsThatShareBlocks
  Stft.InverseKeepsTheTail
  ZeroPhase.IntegersDoNotWrapInThePads
  ZeroPhase.DecimateDesignsInDoubleForSingleSamples)
set(measure_slice
  EstimateDelay.FindsTheDelayOfASmoothPulse
  FourierShift.MovesEachRowOfAHalfSpectrumByItsOwnShift
  MatchTemplate.PadsSoThatAMatchPeaksAtItsCentre
  Piv.GivesThePeakRatioAndFitsAPeakWithNoPositiveNeighbour
  RegisterTranslation.IsNotPulledByTheEdgesOfAWideGaussian)
foreach(suite signal measure)
  foreach(test ${${suite}_slice})
    add_test(NAME emulated_${test} COMMAND ${folder}/emulate $<TARGET_FILE:${suite}_tests>
      --gtest_filter=*/${test}/cuda0)
    set_tests_properties(emulated_${test} PROPERTIES
      ENVIRONMENT CISOID_EMULATOR_DIR=${folder}/formulas FIXTURES_REQUIRED emulator)
  endforeach()
endforeach()

add_executable(driver_tests emulator/driver_test.cpp)
target_link_libraries(driver_tests PRIVATE cisoid_test_support ${CMAKE_DL_LIBS})
foreach(defect unwanted no_pools old behind_nvrtc old_card broken)
  add_test(NAME driver_${defect} COMMAND ${folder}/emulate $<TARGET_FILE:driver_tests>
    --gtest_filter=Driver.${defect})
  set_tests_properties(driver_${defect} PROPERTIES ENVIRONMENT CISOID_EMULATOR_DRIVER=${defect}
    FIXTURES_REQUIRED emulator)
endforeach()
add_executable(capture_tests emulator/capture_test.cpp)
target_include_directories(capture_tests SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(capture_tests PRIVATE cisoid_test_support cisoid_emulator)
add_test(NAME capture_emulated COMMAND ${folder}/emulate $<TARGET_FILE:capture_tests>)
set_tests_properties(capture_emulated PROPERTIES FIXTURES_REQUIRED emulator)
if(CISOID_IO)
  foreach(defect broken old_card)
    add_test(NAME info_with_driver_${defect} COMMAND ${folder}/emulate sh -c
      "unset CISOID_DEVICE; text=$('$<TARGET_FILE:cisoid_tool>' info 2>&1) && echo \"$text\" | grep '^cpu: ' && echo \"$text\" | grep CISOID_DEVICE=cpu")
    set_tests_properties(info_with_driver_${defect} PROPERTIES
      ENVIRONMENT CISOID_EMULATOR_DRIVER=${defect})
  endforeach()
endif()

add_executable(nvrtc_check nvrtc_check.cpp)
target_link_libraries(nvrtc_check PRIVATE CUDA::nvrtc GTest::gtest_main)
foreach(architecture sm_75 sm_90 sm_120)
  add_test(NAME nvrtc_${architecture} COMMAND nvrtc_check --gtest_filter=*/${architecture})
  set_tests_properties(nvrtc_${architecture} PROPERTIES
    ENVIRONMENT CISOID_EMULATOR_DIR=${folder}/kernels FIXTURES_REQUIRED generated_kernels
    DEPENDS kernels_emulated_small_card)
endforeach()

# GoogleTest passes a filter that matches nothing.
get_directory_property(tests TESTS)
list(FILTER tests EXCLUDE REGEX "^kernels_in_")
set_tests_properties(${tests} PROPERTIES FAIL_REGULAR_EXPRESSION "Running 0 tests")
