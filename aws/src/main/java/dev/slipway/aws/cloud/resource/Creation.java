package dev.slipway.aws.cloud.resource;

import dev.slipway.aws.client.Errors;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.plan.StepContext;
import dev.slipway.core.text.Sha256;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import software.amazon.awssdk.core.exception.SdkException;

/**
 * Makes one resource exactly once, even if a killed run has made it and AWS does not list it yet.
 * AWS itself refuses a second of a name, and answers a known token with the first. Where it has
 * neither, the elder is listed by the time that ours is, and ours is given up.
 */
final class Creation<S extends Record> {
  private static final Pattern EXISTS =
      Pattern.compile(".*Duplicate.*|.*AlreadyExists.*|QueueNameExists|InvalidSubnet.Conflict");

  private static final int MOST_TOKENS = 20;

  private final Account account;
  private final Wanted<S> wanted;
  private final S state;
  private final Kind<S> kind;

  Creation(Account account, Wanted<S> wanted, S state) {
    this.account = account;
    this.wanted = wanted;
    this.state = state;
    this.kind = wanted.kind();
  }

  Found<S> run(StepContext context) throws InterruptedException {
    String id = Patience.calling(context, wanted.key(), this::order);
    List<Found<S>> listed =
        Patience.until(
            context, wanted.key(), "AWS to list it", Patience.CONSISTENCY, _ -> listing(id));
    Found<S> chosen =
        listed.stream().filter(it -> !it.id().equals(id)).findFirst().orElse(listed.getFirst());
    for (Found<S> twin : listed) {
      if (twin.id().equals(id) && !twin.equals(chosen)) {
        Removal.run(account, twin, context);
      }
    }
    return chosen;
  }

  /** A token outlives what was made with it, so the next in a fixed row is then tried. */
  private String order() {
    Map<String, String> tags = account.mark().tagsOf(wanted);
    for (int attempt = 1; ; attempt++) {
      String token = Sha256.of(List.of(wanted.key(), state, tags, attempt).toString());
      try {
        return kind.create(account, new Order<>(wanted.name(), state, tags, token));
      } catch (SdkException e) {
        if (EXISTS.matcher(Errors.code(e)).matches()) {
          return "";
        }
        if (!Errors.code(e).equals(Order.TOKEN_SPENT) || attempt == MOST_TOKENS) {
          throw e;
        }
      }
    }
  }

  private Optional<List<Found<S>>> listing(String id) {
    List<Found<S>> listed = Survey.look(account, kind, wanted.name());
    for (Found<S> it : listed) {
      if (!account.mark().isOn(it.tags())) {
        throw new Failure(Refusals.ofTaken(it));
      }
    }
    if (!id.isEmpty() && listed.stream().noneMatch(it -> it.id().equals(id))) {
      Refusals.throwIfFailed(account, wanted.key(), id);
    }
    return Optional.of(
            listed.stream()
                .filter(it -> !kind.is(Trait.REVISED) || Planner.matches(it, state))
                .toList())
        .filter(all -> all.stream().anyMatch(it -> id.isEmpty() || it.id().equals(id)));
  }
}
