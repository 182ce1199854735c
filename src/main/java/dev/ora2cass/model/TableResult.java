package dev.ora2cass.model;

import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a run found and did in one table. The differences and rejects can be too many to hold, so
 * they are given by calling back, as often as they are asked for.
 *
 * @param cql the statements that were, or would be, run to create what is absent
 * @param wasEmpty whether the table was absent or empty, so that {@code differences} is a sample
 * @param unlisted how many missing rows were too many to list
 * @param partOfIndex whether it is an index that was read by key, which can miss old copies
 * @param deletesSuspended whether any extra row could be the copy of a rejected row
 * @param sizes of the partitions that the source gives; it has none where they were not measured
 * @param differences only those that are counted
 * @param notes why the run held back, and what the user can do about it
 * @param advice better keys and layouts, from the data
 * @param answers what verify found of the mapping's queries
 * @param failure why the run ended part-way on this table, or null if it finished
 */
public record TableResult(
    Table table,
    List<String> cql,
    boolean wasEmpty,
    long unlisted,
    boolean partOfIndex,
    boolean deletesSuspended,
    Counts counts,
    PartitionSizes sizes,
    Each<Difference> differences,
    Each<Reject> rejects,
    List<String> notes,
    List<String> advice,
    List<Answer> answers,
    @Nullable Failure failure) {
  /** Elements that are read anew for each visit. */
  public interface Each<T> {
    void forEach(Consumer<T> visitor);
  }

  public boolean isClean() {
    return failure == null
        && counts.get(Count.REJECTED) == 0
        && counts.get(Count.REMAINING) == 0
        && failedAnswers() == 0;
  }

  public long failedAnswers() {
    return answers.stream().filter(answer -> answer.failure() != null).count();
  }
}
