package dev.slipway.aws.cloud.resource;

import dev.slipway.aws.client.Aws;
import dev.slipway.aws.client.Errors;
import dev.slipway.aws.spec.Names;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.parallel.Together;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.AbortedException;

/** One look at an account, in which each kind is read at most once, whoever asks for it. */
public final class Survey {
  private final Account account;
  private final Predicate<Key> focus;
  private final Map<Kind<?>, Reading<?>> readings = new ConcurrentHashMap<>();

  public Survey(Account account) {
    this(account, _ -> true);
  }

  private Survey(Account account, Predicate<Key> focus) {
    this.account = account;
    this.focus = focus;
  }

  /** What goes by this name now. */
  static <S extends Record> List<Found<S>> look(Account account, Kind<S> kind, String name) {
    Survey survey = new Survey(account, key -> !key.kind().equals(kind) || key.name().equals(name));
    return survey.all(kind).stream().filter(found -> found.name().equals(name)).toList();
  }

  public Aws aws() {
    return account.aws();
  }

  public Names names() {
    return account.names();
  }

  public Mark mark() {
    return account.mark();
  }

  /** Reads these kinds at the same time, or throws one {@link Failure} with every cause. */
  public List<Found<?>> read(List<Kind<?>> kinds) throws InterruptedException {
    Together<Kind<?>, List<? extends Found<?>>> read =
        Together.each(kinds, kind -> Errors.explained(names().cluster(), () -> all(kind)));
    if (!read.findings().isEmpty()) {
      throw new Failure(read.findings().stream().distinct().toList());
    }
    return read.results().values().stream().<Found<?>>flatMap(List::stream).toList();
  }

  public <S extends Record> List<Found<S>> ours(Kind<S> kind) {
    return all(kind).stream().filter(found -> mark().isOn(found.tags())).toList();
  }

  /** Whether the resource matters to this look, for a kind whose details cost a call each. */
  public boolean asksFor(Key key) {
    return focus.test(key);
  }

  /** Reads details of all items at the same time. One that has gone meanwhile is left out. */
  public static <T, R> List<R> each(Collection<T> items, Function<T, R> details) {
    try {
      return Together.each(items, item -> Account.ifThere(() -> details.apply(item)))
          .orFail()
          .values()
          .stream()
          .flatMap(Optional::stream)
          .toList();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw AbortedException.create("interrupted", e);
    }
  }

  /** Asks about all in one call, or about each if one that has gone meanwhile spoils the answer. */
  public static <T, R> List<R> together(List<T> items, Function<List<T>, List<R>> ask) {
    return Account.ifThere(() -> ask.apply(items))
        .orElseGet(
            () ->
                each(items, item -> ask.apply(List.of(item))).stream()
                    .flatMap(List::stream)
                    .toList());
  }

  @SuppressWarnings("unchecked") // A reading is kept under its own kind.
  public <S extends Record> List<Found<S>> all(Kind<S> kind) {
    return ((Reading<S>) readings.computeIfAbsent(kind, _ -> new Reading<>(kind))).get();
  }

  private final class Reading<S extends Record> {
    private final Kind<S> kind;
    private @Nullable List<Found<S>> found;

    Reading(Kind<S> kind) {
      this.kind = kind;
    }

    synchronized List<Found<S>> get() {
      if (found == null) {
        found =
            kind.find(Survey.this).stream()
                .sorted(
                    Comparator.<Found<S>, String>comparing(Found::name).thenComparing(Found::id))
                .toList();
      }
      return found;
    }
  }
}
