import { Alert, Button } from 'antd';
import { useSearchParams } from 'react-router';
import { SIGN_IN_FAILURES } from '../../messages/access.js';
import logo from '../logo.svg';
import { dotted, t } from '../words/language.js';
import { WORDS } from '../words/names.js';
import { LanguageButton } from './navigation.js';

export function SignInPage() {
  const [params] = useSearchParams();
  const failure = Object.entries(SIGN_IN_FAILURES).find(([code]) => code === params.get('error'))?.[1];
  const query = new URLSearchParams({ returnTo: params.get('returnTo') ?? '/' });
  return (
    <main className="centred">
      <title>{dotted(t({ zh: '登录', en: 'Sign in' }), t(WORDS.product))}</title>
      <div className="sign-in stack">
        <img src={logo} alt="" width={56} height={56} />
        <div>
          <h1>{t(WORDS.product)}</h1>
          <p className="muted">
            {t({ zh: '人员有变动，客户不断线', en: 'People move on. Customers stay looked after.' })}
          </p>
        </div>
        {failure && <Alert type="error" title={t(failure)} />}
        <Button type="primary" size="large" href={`/auth/sign-in?${query.toString()}`}>
          {t({ zh: '使用企业微信登录', en: 'Sign in with WeCom' })}
        </Button>
        <LanguageButton />
      </div>
    </main>
  );
}
