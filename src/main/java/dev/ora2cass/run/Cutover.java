package dev.ora2cass.run;

import dev.ora2cass.config.Mapping;
import dev.ora2cass.config.PipelineFile;
import dev.ora2cass.history.CqlRecordStore;
import dev.ora2cass.history.TableHistory;
import dev.ora2cass.model.Background;
import dev.ora2cass.model.Exit;
import dev.ora2cass.model.RunResult;
import dev.ora2cass.model.Words;
import dev.ora2cass.reconcile.TableRun;
import dev.ora2cass.target.Catalog;
import dev.ora2cass.target.Cluster;
import java.io.PrintWriter;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;

/** Seals tables once the application has taken them over, so that no run writes to them again. */
public final class Cutover {
  private Cutover() {}

  /**
   * A table that is sealed already is the application's, and need not match the source any more.
   */
  static List<Mapping> unsealed(List<Mapping> mappings, Connections connections, PrintWriter out) {
    List<Mapping> unsealed = new ArrayList<>();
    for (Mapping mapping : mappings) {
      String table = connections.catalog().tableName(mapping.table().text());
      new TableHistory(connections.records(), table)
          .sealedAt()
          .ifPresentOrElse(
              since -> out.println("Sealed already: " + table + ", at " + since + "."),
              () -> unsealed.add(mapping));
    }
    return unsealed;
  }

  static void sealIfClean(List<TableRun> tables, RunResult verified, PrintWriter out) {
    if (verified.exit() != Exit.DONE) {
      out.println("No table was sealed. Run 'cutover' again once 'verify' is clean.");
      return;
    }
    Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
    Background.forEach(tables, table -> table.history().seal(now));
    out.println(
        "Sealed "
            + Words.count(tables.size(), "table")
            + ": no 'migrate' writes there until 'cutover --undo'.");
  }

  /** Needs no source, which may be gone by now. */
  public static void undo(PipelineFile pipeline, List<String> tables, PrintWriter out) {
    List<Mapping> mappings = pipeline.mappings(tables);
    try (Cluster cluster = Cluster.connect(pipeline.target(), pipeline.keyspace().name())) {
      Catalog catalog = new Catalog(cluster, pipeline.keyspace());
      int unsealed = 0;
      for (Mapping mapping : mappings) {
        TableHistory history =
            new TableHistory(
                new CqlRecordStore(cluster, catalog.keyspace()),
                catalog.tableName(mapping.table().text()));
        if (history.sealedAt().isPresent()) {
          history.seal(null);
          unsealed++;
        }
      }
      out.println("Unsealed " + Words.count(unsealed, "table") + ".");
    }
  }
}
