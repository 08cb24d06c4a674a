package dev.slipway.aws.cloud.resource;

import static java.util.Objects.requireNonNull;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.plan.StepContext;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/** Carries out the tasks of one outline, and keeps the values that AWS chooses meanwhile. */
public final class Runner {
  private final Account account;
  private final Map<Key, Found<?>> values;

  public Runner(Account account, Outline outline) {
    this.account = account;
    this.values = new ConcurrentHashMap<>(outline.kept());
  }

  public Known known() {
    return new Known(values);
  }

  public void run(Task task, StepContext context) throws InterruptedException {
    switch (task) {
      case Task.Converge<?> converge -> converge(converge, context);
      case Task.Remove<?> remove -> remove(remove.found(), context);
    }
  }

  private void remove(Found<?> found, StepContext context) throws InterruptedException {
    // Values known late may have led back to a revision that the plan took for an old one.
    Found<?> current = values.get(found.key());
    if (current == null || !current.id().equals(found.id())) {
      Removal.run(account, found, context);
    }
  }

  private <S extends Record> void converge(Task.Converge<S> task, StepContext context)
      throws InterruptedException {
    Wanted<S> wanted = task.wanted();
    Kind<S> kind = wanted.kind();
    S asked = wanted.state().apply(known());
    Found<S> planned = task.found();
    boolean isNew = planned == null || (kind.is(Trait.REVISED) && !Planner.matches(planned, asked));
    Found<S> found =
        usable(
            isNew ? new Creation<>(account, wanted, asked).run(context) : requireNonNull(planned),
            context);
    S state = kind.lenient(asked, found.state());
    List<Difference> fields = Fields.between(found.state(), state);
    Optional<Finding> refusal = Refusals.ofFixed(found, fields);
    if (refusal.isPresent()) {
      throw new Failure(refusal.get());
    }
    if (!task.destructive() && kind.destroys(found, state)) {
      throw new Failure(Refusals.ofUnshown(found));
    }
    Patience.calling(
        context,
        wanted.key(),
        () -> {
          if (!fields.isEmpty()) {
            kind.update(account, found, state);
          }
          // Last, since a tag says which parts are ours to remove.
          retag(found, account.mark().retagging(found, wanted));
          return true;
        });
    values.put(wanted.key(), found);
  }

  private <S extends Record> Found<S> usable(Found<S> found, StepContext context)
      throws InterruptedException {
    if (found.output(Found.PENDING).isEmpty()) {
      return found;
    }
    return Patience.until(
        context,
        found.key(),
        "it to be ready",
        Patience.WORK,
        seen -> {
          Optional<Found<S>> now =
              Survey.look(account, found.kind(), found.name()).stream()
                  .filter(it -> it.id().equals(found.id()))
                  .findFirst();
          if (now.isEmpty()) {
            Refusals.throwIfFailed(account, found.key(), found.id());
          }
          seen.accept(now.map(it -> it.output(Found.PENDING)).orElse("it is not listed"));
          return now.filter(it -> it.output(Found.PENDING).isEmpty());
        });
  }

  /** Tags go before the record of which are ours is rewritten, or a killed run would lose them. */
  private <S extends Record> void retag(Found<S> found, List<Difference> tags) {
    Map<String, String> set = new TreeMap<>();
    Set<String> gone = new TreeSet<>();
    for (Difference tag : tags) {
      if (tag.after() == null) {
        gone.add(tag.entry());
      } else {
        set.put(tag.entry(), tag.after());
      }
    }
    if (!gone.isEmpty()) {
      found.kind().untag(account, found, gone);
    }
    if (!set.isEmpty()) {
      found.kind().tag(account, found, set);
    }
  }
}
