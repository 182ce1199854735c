/**
 * What {@code ora2cass_runs} remembers of each table: its baseline, who holds its lease, whether it
 * is sealed, and the checkpoints of an interrupted run. docs/internals.md has the format.
 */
@NullMarked
package dev.ora2cass.history;

import org.jspecify.annotations.NullMarked;
