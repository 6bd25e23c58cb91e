# pip asks for the stable ABI from Python 3.12 on. Without that, nanobind builds for one version.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})

# Sets `result` to what a line of Python prints.
function(ask_python result code)
  execute_process(COMMAND ${Python_EXECUTABLE} -c "${code}" OUTPUT_VARIABLE output
    OUTPUT_STRIP_TRAILING_WHITESPACE RESULT_VARIABLE failed)
  if(failed)
    message(FATAL_ERROR "CISOID_PYTHON needs: ${Python_EXECUTABLE} -m pip install nanobind numpy")
  endif()
  set(${result} ${output} PARENT_SCOPE)
endfunction()
ask_python(nanobind_DIR "import nanobind; print(nanobind.cmake_dir())")
ask_python(numpy_headers "import numpy; print(numpy.get_include())")
find_package(nanobind CONFIG REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
nanobind_add_module(cisoid_extension STABLE_ABI NB_DOMAIN cisoid NB_SUPPRESS_WARNINGS ${sources})
target_include_directories(cisoid_extension SYSTEM PRIVATE ${numpy_headers})
target_include_directories(cisoid_extension PRIVATE src)
target_link_libraries(cisoid_extension PRIVATE cisoid cisoid_io cisoid_platform fmt::fmt)
cisoid_precompile_headers(cisoid_extension <nanobind/nanobind.h>)
set_target_properties(cisoid_extension PROPERTIES
  OUTPUT_NAME _core
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/cisoid
  INSTALL_RPATH $ORIGIN)
find_package(fmt REQUIRED)

# With links to the sources beside the module, PYTHONPATH=build/python imports the package.
file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} cisoid/*)
list(FILTER entries EXCLUDE REGEX __pycache__)
file(GLOB old_links ${CMAKE_CURRENT_BINARY_DIR}/cisoid/*.py)
file(REMOVE ${old_links} ${CMAKE_CURRENT_BINARY_DIR}/cisoid/py.typed)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/cisoid)
foreach(entry ${entries} _cisoid_tool.py)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${entry} ${CMAKE_CURRENT_BINARY_DIR}/${entry} SYMBOLIC)
endforeach()
if(CISOID_TOOL)
  file(CREATE_LINK ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/cisoid ${CMAKE_CURRENT_BINARY_DIR}/cisoid/cisoid SYMBOLIC)
endif()

# The stub of the compiled module is written from the package as it imports.
set(stub ${CMAKE_CURRENT_BINARY_DIR}/cisoid/_core.pyi)
file(GLOB modules CONFIGURE_DEPENDS cisoid/*.py)
add_custom_command(OUTPUT ${stub} DEPENDS cisoid_extension write_stub.py ${modules}
  COMMAND ${Python_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/write_stub.py ${CMAKE_CURRENT_BINARY_DIR})
add_custom_target(cisoid_python ALL DEPENDS ${stub})

if(SKBUILD)
  install(FILES ${stub} DESTINATION cisoid COMPONENT python)
  # A wheel holds no links, so each library goes in once, under the name that the module asks for.
  install(TARGETS cisoid_extension LIBRARY DESTINATION cisoid COMPONENT python)
  # These copies are not relinked, and the files' library must find the other beside it.
  set_target_properties(cisoid_io PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
  foreach(library cisoid cisoid_io)
    install(PROGRAMS $<TARGET_FILE:${library}> RENAME $<TARGET_SONAME_FILE_NAME:${library}>
      DESTINATION cisoid COMPONENT python)
  endforeach()

  install(FILES _cisoid_tool.py DESTINATION . COMPONENT python)
  if(CISOID_TOOL)
    set_target_properties(cisoid_tool PROPERTIES INSTALL_RPATH $ORIGIN)
    install(TARGETS cisoid_tool RUNTIME DESTINATION cisoid COMPONENT python)
    install(DIRECTORY ${PROJECT_BINARY_DIR}/share DESTINATION ${SKBUILD_DATA_DIR} OPTIONAL COMPONENT python)
  endif()
  if(CISOID_WHEEL_FONT)
    install(FILES ${CISOID_WHEEL_FONT} fonts.conf DESTINATION cisoid/fonts COMPONENT python)
  endif()
endif()
