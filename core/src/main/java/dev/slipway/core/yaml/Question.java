package dev.slipway.core.yaml;

import java.util.List;
import java.util.function.Consumer;

/**
 * What a reader has asked of a value that is in a file. The readers are the only true schema, and
 * by listening to them any other description of a format can be held against them.
 *
 * @param words the key for {@link Form#KEY}, the choices for {@link Form#CHOICE}
 */
public record Question(String file, String pointer, Form form, List<String> words) {
  private static final ScopedValue<Consumer<Question>> LISTENER = ScopedValue.newInstance();

  /** What the reader takes the value for. */
  public enum Form {
    KEY,
    ENTRIES,
    ITEMS,
    TEXT,
    BOOL,
    NUMBER,
    CHOICE
  }

  /** Hears every question that the reading asks on this thread. */
  public static void listen(Consumer<Question> listener, Runnable reading) {
    ScopedValue.where(LISTENER, listener).run(reading);
  }

  static boolean isHeard() {
    return LISTENER.isBound();
  }

  void tell() {
    LISTENER.get().accept(this);
  }
}
