tumult_use(${plugin} LIBRARIES recast detour)
