ashlar_add_sources(ashlar_simulation
  SOURCES
    checkpoint_settings.cpp debug_settings.cpp output_settings.cpp run.cpp simulation.cpp summary.cpp time_settings.cpp
    loop/declared_fields.cpp loop/program.cpp loop/stepper.cpp loop/stop_signals.cpp loop/tagger.cpp loop/window.cpp
    loop/body_keys.cpp loop/field_formula.cpp loop/formula_keys.cpp loop/outrun_watch.cpp records/cadence.cpp
    records/checkpointer.cpp records/console.cpp records/history.cpp records/plotter.cpp records/restart_settings.cpp)
