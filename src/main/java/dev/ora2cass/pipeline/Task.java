package dev.ora2cass.pipeline;

import java.io.Serializable;

/** A piece of work. It is safe to do again, and only one attempt's outcome counts. */
public interface Task extends Serializable {
  Outcome run(TaskContext context);

  /** A task whose failure stops only the other tasks of its table, where its kind allows. */
  record OnTable(String table, Task task) implements Task {
    @Override
    public Outcome run(TaskContext context) {
      return task.run(context);
    }
  }
}
