export interface LoginRequest {
  corpId: string;
  agentId: number;
  /** Where WeCom sends the browser with `code` and `state`. Its host must be the app's trusted domain. */
  redirectUri: string;
  /** Letters and digits only, at most 128: hex will do, base64url will not. */
  state: string;
  /** In place of WeCom's own, to sign in at the simulator. */
  origin?: string;
}

/** For a page opened inside the WeCom client, which signs the member in without asking. */
export function inClientLoginUrl(request: LoginRequest): string {
  // WeCom matches this address against a pattern, so the order of the parameters matters.
  const query = new URLSearchParams({
    appid: request.corpId,
    redirect_uri: request.redirectUri,
    response_type: 'code',
    scope: 'snsapi_base',
    state: request.state,
    agentid: String(request.agentId),
  });
  const origin = request.origin ?? 'https://open.weixin.qq.com';
  return new URL(`/connect/oauth2/authorize?${query.toString()}#wechat_redirect`, origin).href;
}

/** For any other browser: the member scans a QR code. */
export function qrLoginUrl(request: LoginRequest & { language?: 'zh' | 'en' }): string {
  const query = new URLSearchParams({
    login_type: 'CorpApp',
    appid: request.corpId,
    agentid: String(request.agentId),
    redirect_uri: request.redirectUri,
    state: request.state,
    ...(request.language && { lang: request.language }),
  });
  const origin = request.origin ?? 'https://login.work.weixin.qq.com';
  return new URL(`/wwlogin/sso/login?${query.toString()}`, origin).href;
}
