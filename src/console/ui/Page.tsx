import { LeftOutlined } from '@ant-design/icons';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { dotted, t } from '../words/language.js';
import { WORDS } from '../words/names.js';

interface Heading {
  title?: string;
  about?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

interface PageProps extends Heading {
  title: string;
  back?: { to: string; label: string };
  isNarrow?: boolean;
}

export function Page({ title, about, actions, back, isNarrow, children }: PageProps) {
  return (
    <div className={isNarrow ? 'page stack narrow' : 'page stack'}>
      <title>{dotted(title, t(WORDS.product))}</title>
      <header className="page-head row apart">
        <div>
          {back && (
            <Link to={back.to} className="small">
              <LeftOutlined aria-hidden /> {back.label}
            </Link>
          )}
          <h1>{title}</h1>
          {about && <div className="muted">{about}</div>}
        </div>
        <div className="row">{actions}</div>
      </header>
      {children}
    </div>
  );
}

export function Panel({ title, about, actions, children }: Heading) {
  return (
    <section className="panel stack" aria-label={title}>
      {title && (
        <header className="row apart">
          <div>
            <h2>{title}</h2>
            {about && <div className="muted small">{about}</div>}
          </div>
          <div className="row">{actions}</div>
        </header>
      )}
      {children}
    </section>
  );
}
