tumult_use(${plugin} HEADERS eigen)
