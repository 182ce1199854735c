package dev.ora2cass.layout;

import static java.util.stream.Collectors.joining;

import dev.ora2cass.model.Column;
import dev.ora2cass.model.Cql;
import dev.ora2cass.model.Pivot;
import dev.ora2cass.model.Relation;
import dev.ora2cass.model.Table;
import dev.ora2cass.model.Ttl;
import java.util.Collections;
import java.util.List;

/** The CQL that writes to a table: what a run sends, and what an application would. */
public final class Statements {
  private Statements() {}

  /**
   * Stores a tuple. An insert takes its cells, then any TTL. An update of a collection takes any
   * TTL, the entries, then the key; one of counters takes the increments, then the key.
   */
  public static String put(Table table, Relation relation) {
    String ttl =
        hasTtl(table, relation)
            ? " USING TTL ?"
            : table.ttl() instanceof Ttl.TableDefault ? "" : " USING TTL 0";
    Pivot pivot = relation.pivot();
    if (pivot != null) {
      return "UPDATE "
          + table.cqlName()
          + ttl
          + " SET "
          + add(Cql.name(pivot.name()))
          + where(table.primaryKey());
    }
    if (table.hasCounters()) {
      return "UPDATE "
          + table.cqlName()
          + " SET "
          + relation.values().stream().map(column -> add(column.cqlName())).collect(joining(", "))
          + where(relation.key());
    }
    return "INSERT INTO "
        + table.cqlName()
        + " ("
        + Cql.names(relation.columns())
        + ") VALUES ("
        + String.join(", ", Collections.nCopies(relation.columns().size(), "?"))
        + ")"
        + ttl;
  }

  /** Deletes a tuple. It takes the key, but an entry's own name first. */
  public static String delete(Table table, Relation relation) {
    Pivot pivot = relation.pivot();
    if (pivot == null) {
      String columns =
          relation.level() == Relation.Level.STATIC ? Cql.names(relation.values()) + " " : "";
      return "DELETE " + columns + "FROM " + table.cqlName() + where(relation.key());
    }
    String name = Cql.name(pivot.name());
    return "UPDATE "
        + table.cqlName()
        + " SET "
        + name
        + " = "
        + name
        + " - ?"
        + where(table.primaryKey());
  }

  /** Deletes the rows under the first {@code keySize} key columns that meet the conditions. */
  static String deleteRows(Table table, int keySize, String conditions) {
    return "DELETE FROM "
        + table.cqlName()
        + where(table.primaryKey().subList(0, keySize))
        + conditions;
  }

  /** Empties a collection as of just before the write time. It takes the row's key. */
  static String clear(Table table, Pivot pivot) {
    return "UPDATE "
        + table.cqlName()
        + " SET "
        + Cql.name(pivot.name())
        + " = {}"
        + where(table.primaryKey());
  }

  /** Static columns outlive any one row, so they never expire. */
  static boolean hasTtl(Table table, Relation relation) {
    return table.expiresAt() != null && relation.level() != Relation.Level.STATIC;
  }

  /** Adding to a collection, unlike assigning it, leaves no tombstone. */
  private static String add(String column) {
    return column + " = " + column + " + ?";
  }

  private static String where(List<Column> key) {
    return " WHERE " + Cql.equalities(key);
  }
}
