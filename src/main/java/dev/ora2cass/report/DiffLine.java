package dev.ora2cass.report;

import dev.ora2cass.model.Count;
import dev.ora2cass.model.Difference;
import dev.ora2cass.model.Difference.Standing;
import dev.ora2cass.model.Relation;
import dev.ora2cass.model.Table;
import dev.ora2cass.model.Tuple;
import java.time.Instant;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A difference by column names and plain values, as every report gives it. */
record DiffLine(Table table, Difference difference) {
  Relation relation() {
    return table.relationOf(difference.either());
  }

  Map<String, @Nullable Object> key() {
    return relation().plain(difference.either(), 0, relation().keySize());
  }

  @Nullable Map<String, @Nullable Object> source() {
    return values(difference.source(), difference.target());
  }

  @Nullable Map<String, @Nullable Object> target() {
    return values(difference.target(), difference.source());
  }

  /** All of a side's values or, if the other side has the key too, those that differ. */
  private @Nullable Map<String, @Nullable Object> values(
      @Nullable Tuple side, @Nullable Tuple other) {
    if (side == null) {
      return null;
    }
    Relation relation = relation();
    if (other == null) {
      return relation.plain(side, relation.keySize(), side.size());
    }
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    BitSet differing = relation.differing(side, other);
    differing.stream().forEach(cell -> values.putAll(relation.plain(side, cell, cell + 1)));
    // A real TTL stands under the name of the column that should have decided it.
    String expiry = Objects.requireNonNullElse(table.expiresAt(), "(expires)");
    if (!side.expiresWith(other) && !values.containsKey(expiry)) {
      long at = side.expiresAt();
      values.put(expiry, at == Tuple.NEVER ? null : Instant.ofEpochMilli(at).toString());
    }
    return values;
  }

  Map<String, @Nullable Object> json() {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("table", table.name());
    json.put("relation", relation().name());
    json.put("kind", difference.kind().key());
    json.put("conflict", difference.isConflict());
    if (difference.kind() == Count.NEWER) {
      json.put("disagrees", difference.standing() == Standing.NEWER);
    }
    json.put("key", key());
    json.put("source", source());
    json.put("target", target());
    return json;
  }
}
