package dev.slipway.aws.cloud.resource;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * One kind of resource. It has no state, and may be called from many threads.
 *
 * @param <S> what we care about in one such resource. The same record says what is wanted and what
 *     is found, so the difference needs no code of the kind's own
 */
public abstract class Kind<S extends Record> {
  private final String word;
  private final Set<String> fixed;
  private final Set<Trait> traits;

  /** The fixed components of the state are those that AWS cannot change. */
  protected Kind(String word, Set<String> fixed, Trait... traits) {
    this.word = word;
    this.fixed = fixed;
    this.traits = Set.of(traits);
  }

  /** As in a sentence, such as "route table". */
  public final String word() {
    return word;
  }

  public final Key key(String name) {
    return new Key(this, name);
  }

  public final boolean is(Trait trait) {
    return traits.contains(trait);
  }

  /** All of ours. It may give others' too, and must where they hold a name that we would use. */
  public abstract List<Found<S>> find(Survey survey);

  /**
   * Makes at most one call, which carries the tags. What that cannot set is left to {@link
   * #update}, so that a run killed in between is mended as any other difference is.
   *
   * @return the new id, or "" if the name alone tells the resource
   */
  public String create(Account account, Order<S> order) {
    throw new UnsupportedOperationException("no design has a " + word);
  }

  /** Why AWS gave up on one that it had begun to make, if it has. */
  public Optional<String> failure(Account account, String id) {
    return Optional.empty();
  }

  /** May be called again with the same arguments after it has done part of its work. */
  public void update(Account account, Found<S> found, S wanted) {}

  public abstract void delete(Account account, Found<S> found);

  public void tag(Account account, Found<S> found, Map<String, String> tags) {}

  public void untag(Account account, Found<S> found, Set<String> keys) {}

  /** What is wanted, with the found values wherever the file leaves the choice to AWS. */
  public S lenient(S wanted, S found) {
    return wanted;
  }

  /** As a plan shows it, if it is worth showing. */
  public Optional<Difference> told(Difference difference) {
    return Optional.of(difference);
  }

  /** Whether AWS cannot make this change. */
  public boolean refuses(Difference difference) {
    return fixed.contains(difference.field());
  }

  /** Whether the update takes something away. */
  public boolean destroys(Found<S> found, S wanted) {
    return false;
  }

  /** Once AWS has refused to delete it: what stands in the way and will not go by itself. */
  public List<String> blockers(Survey survey, Found<S> found) {
    return List.of();
  }

  @Override
  public final String toString() {
    return word;
  }
}
