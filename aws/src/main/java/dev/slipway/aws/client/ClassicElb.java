package dev.slipway.aws.client;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.core.interceptor.SdkExecutionAttribute;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.protocols.query.unmarshall.XmlDomParser;
import software.amazon.awssdk.protocols.query.unmarshall.XmlElement;

/**
 * Calls the API of Classic load balancers, which Services get unless they ask for another. It is an
 * earlier version at the same endpoint, so the newer one's client signs and retries for it.
 */
public final class ClassicElb implements ExecutionInterceptor {
  private final String action;
  private final Map<String, String> parameters;
  private byte[] answer = new byte[0];

  private ClassicElb(String action, Map<String, String> parameters) {
    this.action = action;
    this.parameters = parameters;
  }

  /** The answer's result element. */
  public static XmlElement call(Aws aws, String action, Map<String, String> parameters) {
    ClassicElb call = new ClassicElb(action, parameters);
    aws.elb()
        .describeAccountLimits(
            request ->
                request.overrideConfiguration(
                    with ->
                        with.addPlugin(
                            client ->
                                client.overrideConfiguration(
                                    it -> it.addExecutionInterceptor(call)))));
    return XmlDomParser.parse(new ByteArrayInputStream(call.answer))
        .getOptionalElementByName(action + "Result")
        .orElseGet(XmlElement::empty);
  }

  /** The items of the list of that name. */
  public static List<XmlElement> members(XmlElement parent, String list) {
    return parent.getOptionalElementByName(list).map(XmlElement::children).orElse(List.of());
  }

  public static String text(XmlElement parent, String name) {
    return parent.getOptionalElementByName(name).map(XmlElement::textContent).orElse("");
  }

  @Override
  public SdkHttpRequest modifyHttpRequest(
      Context.ModifyHttpRequest context, ExecutionAttributes call) {
    call.putAttribute(SdkExecutionAttribute.OPERATION_NAME, action);
    SdkHttpRequest.Builder request =
        context.httpRequest().toBuilder()
            .putRawQueryParameter("Action", action)
            .putRawQueryParameter("Version", "2012-06-01");
    parameters.forEach(request::putRawQueryParameter);
    return request.build();
  }

  @Override
  public Optional<InputStream> modifyHttpResponseContent(
      Context.ModifyHttpResponse context, ExecutionAttributes call) {
    try (InputStream body = context.responseBody().orElseGet(InputStream::nullInputStream)) {
      answer = body.readAllBytes();
      return Optional.of(new ByteArrayInputStream(answer));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
