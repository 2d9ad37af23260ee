tumult_use(${plugin} HEADERS pegtl)
