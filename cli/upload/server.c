#include "upload/server.h"

#include "util/array.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <dlfcn.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    HTTP_OK = 200,
    HTTP_REDIRECT = 300,
    HTTP_BAD_REQUEST = 400,
    HTTP_UNAUTHORIZED = 401,
    HTTP_FORBIDDEN = 403,
    HTTP_TOO_MANY_REQUESTS = 429,
    HTTP_SERVER_ERROR = 500,
    HTTP_BAD_GATEWAY = 502,
    HTTP_GATEWAY_TIMEOUT = 504,
};

static const struct bs_http *load_module(bs_string_id modules, struct bs_error *error) {
    const bs_string_id path = bs_format("%s/" BS_HTTP_MODULE ".so", modules);
    void *module = dlopen(bs_unescape_string(path), RTLD_NOW);
    const struct bs_http *http = module ? dlsym(module, BS_HTTP_ENTRY) : nullptr;
    if (!http)
        bs_set_error(error, "upload needs libcurl and its module: %s", dlerror());
    return http;
}

static bool is_loopback(const char *host) {
    struct in_addr address;
    if (inet_pton(AF_INET, host, &address) == 1)
        return ntohl(address.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    return strcasecmp(host, "localhost") == 0 || strcmp(host, "[::1]") == 0;
}

// A secret that was pasted or read from a file often ends in a line break.
static bs_string_id read_token(struct bs_error *error) {
    const char *token = getenv(BS_TOKEN_VARIABLE);
    token = token ? token + strspn(token, " \t\r\n") : "";
    size_t length = strlen(token);
    while (length && isspace((unsigned char)token[length - 1]))
        length--;
    for (size_t i = 0; i < length; i++)
        if (!isprint((unsigned char)token[i]))
            bs_set_error(error, BS_TOKEN_VARIABLE " holds a character that cannot be in a header");
    return length ? bs_intern_bytes(token, length) : nullptr;
}

bool bs_open_server(struct bs_server *server, const char *url, long timeout_seconds,
                    bs_string_id modules, struct bs_error *error) {
    *server = (struct bs_server){load_module(modules, error), url, .token = read_token(error),
                                 .timeout_seconds = timeout_seconds};
    if (bs_has_error(error))
        return false;
    struct bs_url parts = {};
    const char *fault = server->http->parse_url(url, &parts);
    if (fault)
        return bs_set_error(error, "--url cannot be used: %s", fault);
    size_t length = strlen(parts.path);
    while (length && parts.path[length - 1] == '/')
        length--;
    server->name = bs_format("%s:%s", parts.host, parts.port);
    server->path = bs_intern_bytes(parts.path, length);
    server->is_local = is_loopback(parts.host);
    free(parts.host);
    free(parts.port);
    free(parts.path);
    if (server->token && !parts.is_encrypted && !server->is_local)
        bs_set_error(error, "the token would reach %s unencrypted; use https://", server->name);
    return !bs_has_error(error);
}

bs_string_id bs_get_server_path(const struct bs_server *server, const char *endpoint) {
    const char *found = strstr(server->path, endpoint);
    const size_t length = found ? (size_t)(found - server->path) : strlen(server->path);
    return bs_format("%.*s%s", (int)length, server->path, endpoint);
}

bs_string_id bs_quote_server(const struct bs_server *server, const char *text) {
    enum { MAX_LENGTH = 200 };
    // A server may echo a token in part or escaped, so a text with any stretch of it is withheld.
    const size_t location_range = server->token ? MIN(strlen(server->token), 6) : 0;
    for (const char *at = server->token; at && strlen(at) >= location_range; at++)
        if (memmem(text, strnlen(text, MAX_LENGTH + location_range), at, location_range))
            return bs_intern("[withheld, since it repeats the token]");
    return bs_intern_bytes(text, strnlen(text, MAX_LENGTH));
}

// A gateway's error, like a time-out, may come after the build was stored.
static bool may_retry(const struct bs_call *call, const struct bs_http_reply *reply) {
    if (!reply->may_have_left || reply->status == HTTP_TOO_MANY_REQUESTS)
        return true;
    return call->is_idempotent && (!reply->status || (reply->status >= HTTP_BAD_GATEWAY &&
                                                      reply->status <= HTTP_GATEWAY_TIMEOUT));
}

static bool is_accepted(const struct bs_http_reply *reply) {
    return reply->status >= HTTP_OK && reply->status < HTTP_REDIRECT;
}

static bool report_failure(const struct bs_server *server, const struct bs_call *call,
                           const struct bs_http_reply *reply, struct bs_error *error) {
    const char *advice = "";
    if (reply->status == HTTP_UNAUTHORIZED || reply->status == HTTP_FORBIDDEN)
        advice = server->token ? "; check " BS_TOKEN_VARIABLE : "; set " BS_TOKEN_VARIABLE;
    else if (reply->status >= HTTP_REDIRECT && reply->status < HTTP_BAD_REQUEST)
        advice = "; a redirect is not followed, so give the final address as --url";
    else if (!may_retry(call, reply) && !call->is_idempotent &&
             (!reply->status || reply->status >= HTTP_SERVER_ERROR))
        advice = "; the build may have been stored, so it was not sent again";
    if (!reply->status)
        return bs_set_error(error, "no answer from %s: %s%s", server->name,
                            bs_quote_server(server, reply->error), advice);
    return bs_set_error(error, "%s answered %ld%s%s%s", server->name, reply->status,
                        *reply->body ? ": " : "", bs_quote_server(server, reply->body), advice);
}

json_t *bs_call_server(const struct bs_server *server, struct bs_call call,
                       struct bs_error *error) {
    enum { ATTEMPTS = 3, MAX_WAIT_SECONDS = 30 };
    char *body = bs_check_allocation(json_dumps(call.body, JSON_COMPACT | JSON_REAL_PRECISION(15)));

    const struct bs_http_request request = {
        call.method,
        server->url,
        call.path,
        call.parameter,
        server->token ? bs_format("%s%s", call.token_prefix, server->token) : nullptr,
        body,
        .avoids_proxy = server->is_local,
        .timeout_seconds = server->timeout_seconds,
    };
    struct bs_http_reply reply;
    for (int attempt = 1;; attempt++) {
        server->http->send(&request, &reply);
        if (is_accepted(&reply) || attempt == ATTEMPTS || !may_retry(&call, &reply) ||
            reply.retry_after_seconds > MAX_WAIT_SECONDS)
            break;
        sleep((unsigned)MAX(reply.retry_after_seconds, attempt));
    }
    free(body);
    if (!is_accepted(&reply)) {
        report_failure(server, &call, &reply, error);
        return nullptr;
    }
    json_t *answer = json_loadb(reply.body, reply.length, 0, nullptr);
    // A sign-in page, or JSON that was too long to keep, does not say that anything was stored.
    const char first = reply.body[strspn(reply.body, " \t\r\n")];
    if (!answer && (first == '<' || first == '{'))
        bs_set_error(error, "%s gave an answer that cannot be read: %s", server->name,
                     bs_quote_server(server, reply.body));
    return answer;
}
