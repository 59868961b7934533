package dev.sluice.admin;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.common.model.Code;
import dev.sluice.common.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.file.AsyncFile;
import io.vertx.core.file.OpenOptions;
import io.vertx.core.http.HttpServerRequest;
import java.nio.file.Path;

/** Saves a request's body in a temporary file, no faster than the disk takes it. */
final class Upload {
  private static final long MOST_BYTES = 1L << 30;

  private Upload() {}

  /** The caller deletes the file. {@code progress} runs whenever bytes arrive. */
  static Future<Path> receive(Vertx vertx, HttpServerRequest request, Runnable progress) {
    if (Long.parseLong(requireNonNullElse(request.getHeader("Content-Length"), "0")) > MOST_BYTES) {
      return Future.failedFuture(tooLarge());
    }
    Promise<Boolean> ended = Promise.promise();
    request
        .pause()
        .exceptionHandler(failure -> ended.tryFail(Problem.invalid("The upload was cut short.")));
    request.endHandler(end -> ended.tryComplete(true));
    return vertx
        .fileSystem()
        .createTempFile("sluice-", ".upload", "rw-------")
        .compose(
            name ->
                vertx
                    .fileSystem()
                    .open(name, new OpenOptions())
                    .compose(file -> copy(request, file, ended, progress).eventually(file::close))
                    .onFailure(failure -> vertx.fileSystem().delete(name))
                    .map(Path.of(name)));
  }

  private static Problem tooLarge() {
    return new Problem(Code.TOO_LARGE, "The file is larger than 1 GiB.");
  }

  private static Future<Boolean> copy(
      HttpServerRequest request, AsyncFile file, Promise<Boolean> ended, Runnable progress) {
    request.handler(
        chunk -> {
          progress.run();
          if (request.bytesRead() > MOST_BYTES) {
            ended.tryFail(tooLarge());
          } else {
            request.pause();
            file.write(chunk).onFailure(ended::tryFail).onSuccess(written -> request.resume());
          }
        });
    request.resume();
    return ended.future();
  }
}
