# `cpack` makes an archive of what `cmake --install` installs. It works wherever it is unpacked.

set(CPACK_GENERATOR TGZ)
string(TOLOWER "nestrel-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}" CPACK_PACKAGE_FILE_NAME)
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
include(CPack)
