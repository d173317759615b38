ashlar_add_sources(ashlar_ashlar
  SOURCES
    checkpoint_settings.cpp checkpointer.cpp console.cpp debug_settings.cpp declared_fields.cpp history.cpp
    output_settings.cpp plotter.cpp program.cpp restart_settings.cpp run.cpp simulation.cpp stepper.cpp
    stop_signals.cpp summary.cpp tagger.cpp time_settings.cpp)
