package dev.ora2cass.pipeline;

import dev.ora2cass.history.RecordStore;
import dev.ora2cass.model.Table;
import dev.ora2cass.source.Extract;
import dev.ora2cass.source.SourceTable;
import dev.ora2cass.target.TargetTable;

/** The three things that a run talks to. */
public interface Databases {
  SourceTable source(Extract extract);

  TargetTable target(Table table);

  RecordStore records();
}
