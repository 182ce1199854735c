package dev.ora2cass.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ora2cass.config.PipelineFile;
import dev.ora2cass.model.CqlType;
import dev.ora2cass.run.Planner;
import dev.ora2cass.source.imitation.ImitationOracle;
import dev.ora2cass.testing.Migration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whatever is known of a key's table, each row is read once and each partition's together. */
class OracleSlicingTest {
  private static final int ROWS = 400;
  private static final String NUMBERS = " FROM (SELECT \"X\" n FROM SYSTEM_RANGE(1, " + ROWS + "))";

  /** As for a bitmap index, which makes even this table worth slicing. */
  private static final int COPIES = 400;

  @AutoClose private final ImitationOracle oracle = new ImitationOracle();

  private void table(String type, String key) {
    oracle
        .createTable("t", "k " + type, "id NUMBER(9)")
        .execute("INSERT INTO t SELECT " + key + ", n" + NUMBERS);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          NUMBER                        | NULLIF(MOD(n, 50), 7) * -1.5                            | 4
          VARCHAR2(9)                   | CONCAT('é', MOD(n, 50))                                 | 4
          CHAR(9)                       | MOD(n, 50)                                              | 4
          NVARCHAR2(9)                  | CHR(26000 + MOD(n, 50))                                 | 4
          RAW(4)                        | CAST(CAST(MOD(n, 50) - 25 AS INT) AS VARBINARY)         | 4
          DATE                          | DATEADD(YEAR, -50 * MOD(n, 50), DATE '2024-01-01')      | 4
          VARCHAR2(9) COLLATE BINARY_CI | CHR(65 + MOD(n, 13) + 32 * MOD(n, 2))                   | 1
          ROWID                         | CONCAT('AAAR3sAAEAAAACXA', MOD(n, 50))                  | 1
          """)
  void keysOfEachType(String type, String key, int slices) {
    table(type, key);
    assertThat(read("SELECT * FROM t")).isEqualTo(slices);
  }

  @Test
  void aTableIsFoundBehindAnAliasASynonymAndAView() {
    table("NUMBER(9)", "MOD(n, 50)");
    oracle.createSynonym("s", "t").createView("v", "t", "SELECT k, id FROM t");

    assertThat(read("SELECT * FROM s")).isEqualTo(4);
    assertThat(read("SELECT * FROM app.v")).isEqualTo(4);
    assertThat(read("SELECT t.id AS k, 1 one, id + 0 AS id FROM t")).isEqualTo(4);
  }

  @Test
  void rowsThatCouldBePickedOtherwiseEachTimeAreReadOnce() {
    table("NUMBER(9)", "MOD(n, 50)");
    oracle.createView("v", "t", "SELECT k, id FROM t WHERE ROWNUM <= 1000");

    assertThat(read("SELECT * FROM v")).isOne();
  }

  @Test
  void boundsFromAWronglyGuessedTableThatSortsOtherwiseAreNotUsed() {
    oracle
        .createTable("other", "k VARCHAR2(9) COLLATE BINARY_CI")
        .execute(
            "INSERT INTO other SELECT SUBSTR('aaBBcc', 1 + MOD(n, 6), 1)" + NUMBERS,
            "UPDATE all_tables SET num_rows = 1000");
    table("VARCHAR2(9)", "SUBSTR('aBc', 1 + MOD(n, 3), 1)");

    assertThat(read("SELECT * FROM t WHERE EXISTS (SELECT 1 FROM other)")).isOne();
    assertThat(oracle.sent("FROM DUAL WHERE")).hasSize(1);
  }

  @Test
  void aLargeIndexedTableIsSampledAndCutFiner() {
    table("NUMBER(9)", "n");
    oracle.execute(
        "UPDATE all_tables SET num_rows = 25000",
        "INSERT INTO all_ind_columns VALUES ('APP', 'T', 'K', 1)");

    assertThat(read("SELECT * FROM t")).isEqualTo(12);
    assertThat(oracle.sent("SAMPLE BLOCK \\(80.*ORDER BY")).hasSize(1);
  }

  @Test
  void aTableThatCannotBeSampledIsReadWhole() {
    table("NUMBER(9)", "n");
    oracle.fail("SAMPLE", 30560, Integer.MAX_VALUE);

    assertThat(read("SELECT * FROM t")).isOne();
  }

  @ParameterizedTest
  @CsvSource({"43929, 4", "600, 1"})
  void textIsSlicedOnlyIfItsCollationIsKnown(int error, int slices) {
    table("VARCHAR2(9)", "MOD(n, 50)");
    oracle.fail("COLLATION", error, 1);

    assertThat(read("SELECT * FROM t")).isEqualTo(slices);
  }

  @Test
  void chosenKeysAreFoundInTheNationalCharacterSet() {
    table("NVARCHAR2(9)", "CHR(26000 + MOD(n, 50))");
    Migration migration = migration("SELECT * FROM t");
    migration.migrate().exits(0);

    assertThat(
            migration
                .verify("--keys", "SELECT k FROM t WHERE id = 1")
                .exits(0)
                .count("source_rows"))
        .isEqualTo(8);
    assertThat(oracle.sent(" IN \\(\\?\\)")).isNotEmpty();
  }

  private Migration migration(String query) {
    return new Migration(
        oracle.source(),
        "{table: t, query: '" + query + "', partition-key: k, clustering: id, types: {id: int}}");
  }

  /** Reads every slice, and returns how many there were. */
  private int read(String query) {
    PipelineFile pipeline = PipelineFile.read(migration(query).pipeline(), Map.of());
    List<Object> ids = new ArrayList<>();
    List<String> partitions = new ArrayList<>();
    try (Source source = Source.connect(pipeline.source())) {
      Extract extract =
          Planner.plan(pipeline.mappings(List.of()), source, "ks", null).get(0).extract();
      List<Slice.Range> slices = Slicer.slice(source, extract, pipeline.limits(), COPIES).slices();
      for (Slice slice : slices) {
        source.at(
            Snapshot.NOW,
            connection -> {
              new SliceReader(source, extract)
                  .read(
                      connection,
                      slice,
                      row -> {
                        ids.add(CqlType.INT.decode(row.cell(1)));
                        String key = String.valueOf(CqlType.BLOB.text(row.cell(0)));
                        if (partitions.isEmpty()
                            || !partitions.get(partitions.size() - 1).equals(key)) {
                          partitions.add(key);
                        }
                      });
              return true;
            });
      }
      assertThat(ids).hasSize(ROWS).doesNotHaveDuplicates();
      assertThat(partitions).doesNotHaveDuplicates();
      return slices.size();
    }
  }
}
