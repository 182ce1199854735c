package dev.ora2cass.source;

import dev.ora2cass.model.Tuple;
import java.sql.SQLException;
import java.util.function.Consumer;

/** The source rows of one mapping, as rows of its {@link Join}. */
public interface SourceTable {
  /** Reads within one transaction. */
  interface Reader {
    /** Gives a slice's rows, those of each partition together. */
    void read(Slice slice, Consumer<Tuple> rows) throws SQLException;
  }

  /** Work that is begun again from its start if the connection is lost. */
  interface Transaction<T> {
    T run(Reader reader) throws SQLException;
  }

  <T> T at(Snapshot snapshot, Transaction<T> attempt);
}
