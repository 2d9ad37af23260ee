tumult_use(${plugin} HEADERS fast_float LIBRARIES csv)
