package dev.ora2cass.model;

import java.io.Serializable;

/** How long a table's rows live. */
public sealed interface Ttl extends Serializable {

  /** Each row lives until the time in a timestamp column. Static columns stay. */
  record UntilColumn(String name) implements Ttl {}

  /** Nothing expires, whatever the table's default is. */
  record Never() implements Ttl {}

  /** Writes name no TTL, and so take the table's {@code default_time_to_live}. */
  record TableDefault(long seconds) implements Ttl {}

  /** Whether cells expire at times that only their writes decide, so that none can be expected. */
  default boolean countsFromWrite() {
    return this instanceof TableDefault byDefault && byDefault.seconds() > 0;
  }
}
