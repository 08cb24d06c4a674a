package dev.slipway.aws.cloud.resource;

import dev.slipway.aws.client.Errors;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.plan.StepContext;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import software.amazon.awssdk.core.exception.SdkException;

/** Deletes one resource. It waits for what is on its way out, and names what is not. */
final class Removal {
  private static final Pattern IN_USE =
      Pattern.compile(
          "(?s)(DependencyViolation|[\\w.]*InUse\\w*|DeleteConflict|OperationNotPermitted): .*|InvalidParameterValue: .*in use.*");

  private Removal() {}

  static <S extends Record> void run(Account account, Found<S> found, StepContext context)
      throws InterruptedException {
    if (!account.mark().covers(found)) {
      throw new IllegalArgumentException("the " + found.key() + " is not ours");
    }
    Key key = found.key();
    Patience.until(
        context, key, "it to be free", Patience.WORK, seen -> attempt(account, found, seen));
    if (found.kind().is(Trait.LINGERS)) {
      Patience.until(
          context,
          key,
          "it to be gone",
          Patience.WORK,
          _ ->
              Optional.of(Survey.look(account, found.kind(), found.name()))
                  .filter(left -> left.stream().noneMatch(it -> it.id().equals(found.id()))));
    }
  }

  private static <S extends Record> Optional<Boolean> attempt(
      Account account, Found<S> found, Consumer<String> seen) {
    try {
      Account.unlessGone(() -> found.kind().delete(account, found));
      return Optional.of(true);
    } catch (SdkException e) {
      if (!IN_USE.matcher(Errors.code(e) + ": " + Errors.words(e)).matches()) {
        throw e;
      }
      List<String> blockers = found.kind().blockers(new Survey(account), found);
      if (!blockers.isEmpty()) {
        throw new Failure(Refusals.ofBlocked(found, blockers), e);
      }
      seen.accept(Errors.words(e));
      return Optional.empty();
    }
  }
}
