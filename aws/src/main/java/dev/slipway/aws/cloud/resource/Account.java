package dev.slipway.aws.cloud.resource;

import dev.slipway.aws.client.Aws;
import dev.slipway.aws.client.Errors;
import dev.slipway.aws.spec.Names;
import java.util.Optional;
import java.util.function.Supplier;
import software.amazon.awssdk.core.exception.SdkException;

/** Where one cluster's resources are. */
public record Account(Aws aws, Names names) {
  public Mark mark() {
    return new Mark(names, aws.region());
  }

  /**
   * Makes a call whose work may be done already, which AWS then says with a matching code.
   *
   * @return whether the call did it
   */
  public static boolean unlessDone(String codePattern, Runnable call) {
    try {
      call.run();
      return true;
    } catch (SdkException e) {
      if (!Errors.code(e).matches(codePattern)) {
        throw e;
      }
      return false;
    }
  }

  /** Makes a call that removes something, which may be gone already. */
  public static void unlessGone(Runnable call) {
    ifThere(
        () -> {
          call.run();
          return true;
        });
  }

  /** The answer, or none if AWS says that there is no such thing. */
  public static <T> Optional<T> ifThere(Supplier<T> call) {
    try {
      return Optional.of(call.get());
    } catch (SdkException e) {
      if (Errors.isMissing(e)) {
        return Optional.empty();
      }
      throw e;
    }
  }
}
