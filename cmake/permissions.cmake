# CPack runs this on the files that it is about to pack, whose folders would otherwise follow the packer's umask.
execute_process(COMMAND chmod -R u=rwX,go=rX ${CPACK_TEMPORARY_DIRECTORY} COMMAND_ERROR_IS_FATAL ANY)
