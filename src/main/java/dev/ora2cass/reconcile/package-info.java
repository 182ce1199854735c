/**
 * Makes a table hold what its source holds, or shows that it does. {@link
 * dev.ora2cass.reconcile.Phase} lists the steps, and {@link dev.ora2cass.reconcile.Decision} says
 * what may be written. Nothing here knows of Beam, JDBC or the Cassandra driver.
 */
@NullMarked
package dev.ora2cass.reconcile;

import org.jspecify.annotations.NullMarked;
