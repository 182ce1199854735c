package dev.ora2cass.layout;

import dev.ora2cass.model.CqlType;
import dev.ora2cass.model.Cursor;
import dev.ora2cass.model.Sorter;
import dev.ora2cass.model.Tuple;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Where the rows of one partition differ in a value that is stored once for them all. */
final class Disagreements {
  private int inStatics = -1;

  /** For each cell, the rows that disagree in it, by their place in the partition. */
  private final Map<Integer, BitSet> inRows = new HashMap<>();

  Disagreements(Join join, Sorter<Tuple> partition) {
    int[] pivots = join.pivotsOf(Join.MAIN);
    if (pivots.length == 0 && join.table.statics().isEmpty()) {
      return;
    }
    Tuple master = null;
    Tuple rowMaster = null;
    Map<List<ByteBuffer>, Tuple> entries = new HashMap<>();
    Cursor<Tuple> rows = partition.sorted();
    for (int ordinal = -1; rows.hasNext(); ) {
      Tuple row = rows.next();
      if (rowMaster == null || join.compareClustering(rowMaster, row) != 0) {
        ordinal++;
        rowMaster = row;
        entries.clear();
      }
      if (row.relation() != Join.MAIN) {
        continue;
      }
      master = master == null ? row : master;
      inStatics =
          Math.max(inStatics, join.firstDiffering(master, row, join.keySize, join.regularStart));
      if (pivots.length > 0) {
        note(ordinal, join.firstDiffering(rowMaster, row, join.regularStart, join.regularEnd));
      }
      for (int pivot : pivots) {
        if (pivots.length > 1 && row.cell(join.pivotStart[pivot]) != null) {
          Tuple earlier = entries.computeIfAbsent(entryKey(join, row, pivot), key -> row);
          note(
              ordinal,
              join.firstDiffering(earlier, row, join.pivotStart[pivot], join.pivotEnd(pivot)));
        }
      }
    }
  }

  /** Tells apart the entries of one row. */
  static List<ByteBuffer> entryKey(Join join, Tuple row, int pivot) {
    return List.of(CqlType.INT.encode(pivot), row.key(join.pivotStart[pivot]));
  }

  private void note(int ordinal, int cell) {
    if (cell >= 0) {
      inRows.computeIfAbsent(cell, unused -> new BitSet()).set(ordinal);
    }
  }

  /** A cell in which the static values differ, or -1. */
  int inStatics() {
    return inStatics;
  }

  /** A cell in which the source rows of the partition's {@code ordinal}th row differ, or -1. */
  int inRow(int ordinal) {
    for (Map.Entry<Integer, BitSet> cell : inRows.entrySet()) {
      if (cell.getValue().get(ordinal)) {
        return cell.getKey();
      }
    }
    return -1;
  }
}
