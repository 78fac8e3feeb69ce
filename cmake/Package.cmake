# The installed tree, which can be moved, and the Debian package made of it.
include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/Spillway")
install(TARGETS spillway EXPORT Spillway INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(EXPORT Spillway NAMESPACE Spillway:: FILE SpillwayConfig.cmake DESTINATION "${package_dir}")
write_basic_package_version_file(SpillwayConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES "${PROJECT_BINARY_DIR}/SpillwayConfigVersion.cmake" DESTINATION "${package_dir}")

file(RELATIVE_PATH pc_to_prefix "/${CMAKE_INSTALL_LIBDIR}/pkgconfig" "/")
string(REGEX REPLACE "/$" "" pc_to_prefix "${pc_to_prefix}")
configure_file(cmake/spillway.pc.in spillway.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/spillway.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

set(doc_dir "${CMAKE_INSTALL_DATAROOTDIR}/doc/spillway")
install(DIRECTORY include/spillway TYPE INCLUDE)
install(DIRECTORY docs examples DESTINATION "${doc_dir}")
install(FILES README.md DESTINATION "${doc_dir}" OPTIONAL)
install(FILES LICENSE DESTINATION "${doc_dir}" RENAME copyright)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME spillway)
set(CPACK_PACKAGE_CONTACT "The Spillway authors")
set(llvm ${LLVM_VERSION_MAJOR})
set(CPACK_PACKAGE_DESCRIPTION "It frees registers by recomputing and reordering, and explains its
decisions. The package holds the plugin for LLVM ${llvm}, its C API, its tools, and
the module for Triton.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# dpkg-shlibdeps can miss this one, when our search path leads it to a link in llvm-N-dev.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libllvm${llvm})
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "clang-${llvm}, lld-${llvm}, llvm-${llvm}")
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS OFF)
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
