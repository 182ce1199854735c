package dev.ora2cass.target;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ora2cass.testing.CqlProxy;
import dev.ora2cass.testing.Database;
import dev.ora2cass.testing.Migration;
import dev.ora2cass.testing.SharedCassandra;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Tables and types that the user made, by hand or from what {@code schema} prints. */
class ExistingTableTest {
  private static final String PIVOT =
      "{table: t, from: t, partition-key: [id], pivot: {m: {by: k, values: [a, b]}}}";

  private final Database source =
      Database.h2()
          .execute(
              "CREATE TABLE t (id INT, name VARCHAR(9), k INT, a INT, b INT)",
              "INSERT INTO t VALUES (1, 'one', 5, 10, 20)");
  private final Migration migration = new Migration(source, PIVOT);

  @Test
  void itsTypesAndNamesWinAndOtherColumnsAreNeverTouchedOrCompared() {
    migration.createKeyspace().cql("CREATE TYPE ks.pair (b decimal, \"A\" text)");
    migration.cql(
        "CREATE TABLE ks.t (id bigint PRIMARY KEY, \"Name\" ascii, m map<smallint, frozen<pair>>,"
            + " own list<int>)");
    migration.cql("INSERT INTO ks.t (id, own) VALUES (1, [7])");
    migration.migrate().exits(1);
    migration.migrate("--overwrite").exits(0);
    source.execute("UPDATE t SET a = 11");
    migration.migrate().exits(0);

    assertThat(migration.cql("SELECT id, \"Name\", toJson(m), own FROM ks.t"))
        .containsExactly(
            List.of(1L, "one", "{\"5\": {\"b\": 20, \"\\\"A\\\"\": \"11\"}}", List.of(7)));
    migration.verify().exits(0);
  }

  @Test
  void fieldsOfOneTypeInAnotherOrderAreBoundByName() {
    migration.createKeyspace().cql("CREATE TYPE ks.t_m (b int, a int)");
    migration.migrate().exits(0);
    assertThat(migration.cql("SELECT toJson(m) FROM ks.t"))
        .containsExactly(List.of("{\"5\": {\"b\": 20, \"a\": 10}}"));
    migration.verify().exits(0);
  }

  @Test
  void misfitsAreAllListedAtOnceAndNothingIsWritten() {
    migration.createKeyspace().cql("CREATE TYPE ks.pair (a int, c int)");
    migration.cql(
        "CREATE TABLE ks.t (id int, c int, name int, m map<int, frozen<pair>>, PRIMARY KEY (id,"
            + " c))");
    migration.cql(
        "CREATE TABLE ks.u (id int, k int, name text STATIC, a list<int>, PRIMARY KEY (id, k))");
    migration.cql("CREATE TABLE ks.c (id int PRIMARY KEY, n counter)");
    migration.mappings(
        PIVOT,
        "{table: u, from: t, partition-key: [id], clustering: [k desc]}",
        "{table: c, query: SELECT id FROM t, partition-key: [id]}",
        "{table: fine, from: t, partition-key: [id]}");

    assertThat(migration.migrate().exits(2).err())
        .contains(
            "clustering is (c), but the mapping's is ()",
            "has the fields (a, c), but the pivot's values are (a, b)",
            "does not fit the table's int",
            "clustering is (k), but the mapping's is (k desc)",
            "name is static",
            "a is list<int>",
            "no column b int",
            "table of counters");
    assertThat(
            migration.cql(
                "SELECT table_name FROM system_schema.tables WHERE keyspace_name = '"
                    + migration.keyspace()
                    + "'"))
        .containsExactly(List.of("c"), List.of("t"), List.of("u"));
  }

  @Test
  void whatSchemaPrintsNeedsNoTargetRunsAsItIsAndFits() {
    Migration examples =
        new Migration(
            Database.sample(),
            Stream.of(
                    "orders_by_customer",
                    "customer_profile",
                    "views_by_product_id",
                    "bookmarks_index",
                    "coupons_by_customer")
                .map(Migration::example)
                .toArray(String[]::new));
    String script;
    try (CqlProxy proxy = new CqlProxy(examples)) {
      script = examples.run("schema").exits(0).out();
      assertThat(proxy.requests()).isEmpty();
      Stream.of(script.replaceAll("(?m)^--.*$", "").split(";\\s*\n"))
          .filter(cql -> !cql.isBlank())
          .forEach(examples::cql);
      assertThat(examples.migrate("--dry-run").exits(0).out())
          .doesNotContain("CREATE TYPE", "CREATE KEYSPACE");
    }
    List<String> usage =
        script
            .lines()
            .filter(line -> line.matches("--   (SELECT|INSERT|UPDATE|DELETE).*"))
            .map(line -> line.substring(2))
            .toList();
    assertThat(usage)
        .hasSizeGreaterThan(31)
        .allSatisfy(
            cql ->
                assertThat(SharedCassandra.session().prepare(cql).getVariableDefinitions())
                    .isNotEmpty());
  }

  @Test
  void aNewTableGetsItsOptionsAndItsOrder() {
    migration.mappings(
        """
        table: t
        from: t
        partition-key: [id]
        clustering: [k desc]
        options:
          comment: it's; -- text
          gc_grace_seconds: 86400
          default_time_to_live: 5000
          compaction: {class: LeveledCompactionStrategy, sstable_size_in_mb: 10}
        """);
    migration.migrate().exits(0);
    assertThat(migration.cql("DESCRIBE TABLE ks.t").get(0).get(3))
        .asString()
        .contains(
            "(k DESC)",
            "comment = 'it''s; -- text'",
            "gc_grace_seconds = 86400",
            "default_time_to_live = 5000",
            "LeveledCompactionStrategy",
            "'sstable_size_in_mb': '10'");
  }
}
