program_sources += files(
)
