package dev.slipway.aws.cloud.resource;

import dev.slipway.aws.client.Errors;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.plan.StepContext;
import dev.slipway.core.plan.Wait;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import software.amazon.awssdk.core.exception.SdkException;

/** Waits out AWS's eventual consistency, and nothing else. */
final class Patience {
  /** How long something new may stay unknown to a service. It is seconds, as a rule. */
  static final Duration CONSISTENCY = Duration.ofMinutes(2);

  /** How long AWS may take to build or take down a gateway, a balancer or instances. */
  static final Duration WORK = Duration.ofMinutes(15);

  /**
   * How services say that they have not yet heard of what another has made, or are busy with it.
   */
  private static final Pattern NOT_YET =
      Pattern.compile(
          "(?is).*(InvalidSecurityGroup|InvalidSubnet:|PriorRequestNotComplete|IncorrectState"
              + "|ConcurrentModification|ResourceContention|ScalingActivityInProgress"
              + "|QueueDeletedRecently|Invalid IAM Instance Profile|Invalid principal"
              + "|ValidationError.*(does not exist|not found|may not be valid)).*");

  private Patience() {}

  /** Makes calls, and again for as long as they fail for a reason that time mends. */
  static <T> T calling(StepContext context, Key key, Supplier<T> calls)
      throws InterruptedException {
    return until(
        context, key, "AWS to accept the " + key, CONSISTENCY, _ -> Optional.of(calls.get()));
  }

  /** Looks until there is an answer. A look that has none may say what it saw. */
  static <T> T until(
      StepContext context,
      Key key,
      String what,
      Duration deadline,
      Function<Consumer<String>, Optional<T>> look)
      throws InterruptedException {
    AtomicReference<Optional<T>> answer = new AtomicReference<>(Optional.empty());
    AtomicReference<String> seen = new AtomicReference<>("");
    Supplier<Wait.Sighting> probe =
        () -> {
          try {
            answer.set(look.apply(seen::set));
          } catch (SdkException e) {
            if (!Errors.isMissing(e)
                && !NOT_YET.matcher(Errors.code(e) + ": " + Errors.words(e)).matches()) {
              throw new Failure(Errors.finding(key.toString(), e), e);
            }
            seen.set(Errors.words(e));
          }
          return new Wait.Sighting(answer.get().isPresent(), seen.get());
        };
    if (!probe.get().ready()) {
      context.await(new Wait(what, deadline, probe::get));
    }
    return answer.get().orElseThrow();
  }
}
