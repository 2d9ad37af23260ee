tumult_use(${plugin} LIBRARIES pugixml)
