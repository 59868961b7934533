package dev.sluice.admin;

import dev.sluice.common.runtime.Reply;
import io.vertx.core.http.HttpMethod;
import org.jspecify.annotations.Nullable;

/**
 * One call of the API. Its work runs off the event loop, and may block.
 *
 * @param file whether the body is a file, which is kept on disk
 */
record Endpoint(HttpMethod method, String path, boolean file, Work work) {
  /** Gives the reply, or null if it has written the response itself. */
  interface Work {
    @Nullable Reply answer(Call call);
  }

  static Endpoint get(String path, Work work) {
    return new Endpoint(HttpMethod.GET, path, false, work);
  }

  static Endpoint json(HttpMethod method, String path, Work work) {
    return new Endpoint(method, path, false, work);
  }

  static Endpoint file(HttpMethod method, String path, Work work) {
    return new Endpoint(method, path, true, work);
  }
}
