# Writes the version script of libtegula.so:  cmake -Dnm=NM -Darchives=LAYERS -Doutput=FILE -P exports.cmake
#
# Hidden visibility leaves out most private symbols, but not the standard library's templates, nor the opaque classes below.
# A script's wildcards cannot say "all of these but those", so it lists each name.

# Functions and data that are not inline, the one template that is instantiated for users, and the types of exceptions.
set(defined "([TDBR] _ZN[KRO]*6tegula|T tegula_|W _ZNK?6tegula6detail11NarrowFloat|V _ZT[ISV]N6tegula)[A-Za-z0-9_]*\n")
# Classes that a public header only names, which makes them visible, and the private function that gives one.
set(opaque "^_ZNK?6tegula(6detail(5Trace|10Dispatcher|4Site)|6Kernel10dispatcher)")

execute_process(COMMAND ${nm} --defined-only --extern-only ${archives} OUTPUT_VARIABLE table COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "${defined}" symbols "${table}")
list(TRANSFORM symbols REPLACE "^. (.*)\n" "\\1")
list(FILTER symbols EXCLUDE REGEX "${opaque}")
list(REMOVE_DUPLICATES symbols)
list(JOIN symbols ";\n    " names)
file(WRITE ${output} "{\n  global:\n    ${names};\n  local:\n    *;\n};\n")
