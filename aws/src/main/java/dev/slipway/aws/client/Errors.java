package dev.slipway.aws.client;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.text.Prose;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.core.interceptor.SdkExecutionAttribute;

/** The SDK's exceptions as findings. They come only after its own retries are spent. */
public final class Errors {
  private static final Pattern DENIED =
      Pattern.compile("AccessDenied.*|UnauthorizedOperation|AuthorizationError|OptInRequired|403");
  private static final Pattern BAD_LOGIN =
      Pattern.compile(
          "AuthFailure|InvalidClientTokenId|InvalidAccessKeyId|SignatureDoesNotMatch|InvalidToken"
              + "|ExpiredToken.*|RequestExpired|UnrecognizedClient.*|InvalidSignature.*");
  private static final Pattern QUOTA = Pattern.compile(".*LimitExceeded.*|TooMany.*|.*Quota.*");
  private static final Pattern MISSING =
      Pattern.compile(".*NotFound.*|NoSuch.*|.*NonExistent.*|.*DoesNotExist|404");
  private static final int SERVER_ERROR = 500;
  private static final Pattern NAMED_PERMISSION = Pattern.compile("to perform: (\\w+:\\w+)");

  /** IAM's prefix for each service, where that is not the SDK's name in lower case. */
  private static final Map<String, String> PREFIXES =
      Map.of("elasticloadbalancingv2", "elasticloadbalancing", "eventbridge", "events");

  private Errors() {}

  /** Makes calls, and turns an error of theirs into a {@link Failure} about the subject. */
  public static <T> T explained(String subject, Supplier<T> calls) {
    try {
      return calls.get();
    } catch (SdkException e) {
      throw new Failure(finding(subject, e), e);
    }
  }

  /** AWS's code, such as {@code DependencyViolation}, or "" if AWS gave no answer. */
  public static String code(SdkException e) {
    return e instanceof AwsServiceException answer && answer.awsErrorDetails() != null
        ? Objects.toString(
            answer.awsErrorDetails().errorCode(), String.valueOf(answer.statusCode()))
        : "";
  }

  /** AWS's own words, without the request's id. */
  public static String words(SdkException e) {
    String words =
        e instanceof AwsServiceException answer && answer.awsErrorDetails() != null
            ? Objects.toString(answer.awsErrorDetails().errorMessage(), code(e))
            : String.valueOf(e.rawMessage());
    return words.replaceAll("(?s) ?Encoded authorization failure message.*", "");
  }

  /** Whether AWS says that something named in the call does not exist. */
  public static boolean isMissing(SdkException e) {
    return MISSING.matcher(code(e)).matches();
  }

  /** An error that AWS has put inside a successful answer, as the SDK would throw it. */
  public static SdkException answer(String code, String words) {
    return AwsServiceException.builder()
        .awsErrorDetails(AwsErrorDetails.builder().errorCode(code).errorMessage(words).build())
        .build();
  }

  public static Finding finding(String subject, SdkException e) {
    String code = code(e);
    String said = Prose.quote(words(e));
    String action = action(e);
    if (code.isEmpty() || BAD_LOGIN.matcher(code).matches()) {
      return unanswered(e, said);
    }
    if (DENIED.matcher(code).matches()) {
      Matcher named = NAMED_PERMISSION.matcher(words(e));
      String permission = named.find() ? named.group(1) : action;
      return Finding.error(
          "aws-permission",
          subject,
          "These credentials lack the permission %s: %s.".formatted(permission, said),
          "Grant it, then run the same command again. docs/aws-resources.md lists all that is needed.");
    }
    if (e instanceof AwsServiceException answer && answer.isThrottlingException()) {
      return Finding.error(
          "aws-throttled",
          subject,
          "AWS went on throttling %s: %s.".formatted(action, said),
          "Find what else calls this account so often, then run the same command again.");
    }
    if (e instanceof AwsServiceException answer && answer.statusCode() >= SERVER_ERROR) {
      return Finding.error(
          "aws-failed",
          subject,
          "AWS went on failing %s (%s): %s.".formatted(action, code, said),
          "The fault is on AWS's side. Run the same command again later.");
    }
    if (QUOTA.matcher(code).matches()) {
      return Finding.error(
          "aws-quota",
          subject,
          "A quota of this account stops %s (%s): %s.".formatted(action, code, said),
          "Free some, or ask for more under Service Quotas, then run the same command again.");
    }
    return Finding.error(
        "aws-refused",
        subject,
        "AWS refused %s (%s): %s.".formatted(action, code, said),
        "Mend that, then run the same command again.");
  }

  /** These have one subject, so that a cause that stops every call is said once. */
  private static Finding unanswered(SdkException e, String said) {
    boolean network =
        code(e).isEmpty()
            && e.getCause() instanceof IOException
            && !said.toLowerCase(Locale.ROOT).matches(".*(credentials|imds|token).*");
    return network
        ? Finding.error(
            "aws-unreachable",
            "AWS",
            "AWS does not answer: " + said + ".",
            "Check the network, HTTPS_PROXY and AWS_ENDPOINT_URL.")
        : Finding.error(
            "aws-credentials",
            "AWS",
            "AWS cannot be called with this login: " + said + ".",
            "Log in again, or set AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.");
  }

  private static String action(SdkException e) {
    return Stream.of(e.getSuppressed())
        .filter(Called.class::isInstance)
        .map(called -> String.valueOf(called.getMessage()))
        .findFirst()
        .orElse("a call");
  }

  /** Rides on an exception of the SDK, which does not say which call it came from. */
  private static final class Called extends Exception {
    Called(String action) {
      super(action, null, false, false);
    }
  }

  static final class Naming implements ExecutionInterceptor {
    @Override
    public void onExecutionFailure(Context.FailedExecution failed, ExecutionAttributes call) {
      String service =
          call.getAttribute(SdkExecutionAttribute.SERVICE_NAME)
              .replace(" ", "")
              .toLowerCase(Locale.ROOT);
      String operation = call.getAttribute(SdkExecutionAttribute.OPERATION_NAME);
      failed
          .exception()
          .addSuppressed(new Called(PREFIXES.getOrDefault(service, service) + ":" + operation));
    }
  }
}
