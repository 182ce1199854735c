package dev.ora2cass.reconcile.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ora2cass.config.PipelineFile;
import dev.ora2cass.model.Table;
import dev.ora2cass.run.Planner;
import dev.ora2cass.source.Source;
import dev.ora2cass.target.Cluster;
import dev.ora2cass.testing.Database;
import dev.ora2cass.testing.Migration;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Seeded histories of every layout: source edits, an application's writes, all forms of migrate and
 * verify, kills, second runs and compaction. {@link History} says what must hold throughout.
 */
class HistoriesTest {
  private static final int IN_MEMORY = Integer.getInteger("histories", 2100);
  private static final int ON_A_NODE = Integer.getInteger("histories.real", 14);
  private static final int STEPS = 16;

  private static final String WIDE = "partition-key: [p], clustering: [c desc]";
  private static final List<String> MAPPINGS =
      List.of(
          mapping("plain", "p, c, v, n", "partition-key: [p, c]"),
          mapping("deep", "p, c, d, v", "partition-key: [p], clustering: [c desc, d]"),
          mapping(
              "nested",
              "p, c, s, v, due, k, a",
              WIDE + ", static: [s], expires-at: due, pivot: {m: {by: k, values: [a]}}"),
          mapping("maps", "p, v, k, a", "partition-key: [p], pivot: {m: {by: k, values: [a]}}"),
          mapping("sets", "p, c, k", WIDE + ", pivot: {m: {by: k}}"),
          mapping("counted", "p, c, v, n", WIDE + ", counters: [v, n]"),
          mapping(
              "indexed",
              "p, c, v, due",
              "bitmap-index: {fields: [p, v]}, clustering: [p, c], expires-at: due"));

  private final Database source =
      Database.h2()
          .execute(
              "CREATE TABLE t (p BIGINT, c BIGINT, d BIGINT, s BIGINT, v BIGINT, n BIGINT, k"
                  + " BIGINT, a BIGINT, due TIMESTAMP(3) WITH TIME ZONE)");
  private final Map<String, Integer> seen = new TreeMap<>();

  private static String mapping(String table, String columns, String layout) {
    return "{table: %s, query: 'SELECT %s FROM t', %s}".formatted(table, columns, layout);
  }

  private void play(
      PipelineFile pipeline, int histories, long firstSeed, Function<Table, Node> node) {
    List<Planner.Planned> plans;
    try (Source columns = Source.connect(pipeline.source())) {
      plans = Planner.plan(pipeline.mappings(List.of()), columns, pipeline.keyspace().name(), null);
    }
    for (long seed = firstSeed; seed < firstSeed + histories; seed++) {
      Planner.Planned planned = plans.get((int) (seed % plans.size()));
      new History(
              planned,
              node.apply(planned.layout().stored()),
              new SplittableRandom(seed).nextLong(),
              seen)
          .play(STEPS);
    }
  }

  @Test
  void inMemory(@TempDir Path folder) throws IOException {
    String yaml =
        "{source: {url: '%s'}, target: {hosts: [unused], keyspace: ks}, mappings: %s}"
            .formatted(source.url(), MAPPINGS);
    play(
        PipelineFile.read(Files.writeString(folder.resolve("pipeline.yaml"), yaml), Map.of()),
        IN_MEMORY,
        Long.getLong("histories.seed", 0),
        MemoryNode::new);
    assertThat(seen)
        .containsKeys(
            "clean",
            "not clean",
            "conflict",
            "cut short",
            "streamed",
            "second run refused",
            "lease taken over");
  }

  @Test
  void onARealNode() {
    Migration migration = new Migration(source, MAPPINGS.toArray(String[]::new));
    migration.migrate().exits(0);
    PipelineFile pipeline = PipelineFile.read(migration.pipeline(), Map.of());
    try (Cluster cluster = Cluster.connect(pipeline.target(), migration.keyspace())) {
      play(pipeline, ON_A_NODE, 1_000_000, table -> new RealNode(cluster, table));
    }
    assertThat(seen).containsKeys("clean", "not clean", "conflict", "cut short");
  }
}
