import { Button, Form } from 'antd';
import mergePatch from 'json-merge-patch';
import { Fragment, useState } from 'react';
import { api } from '../api/client.js';
import type { Policy } from '../api/types.js';
import { useSession } from '../shell/session.js';
import { useAction } from '../ui/ActionButton.js';
import { Field } from '../ui/Field.js';
import { Panel } from '../ui/Page.js';
import { listed, t } from '../words/language.js';
import { DraftPreview, PolicyFailure, type Patch } from './DraftPreview.js';
import { changedSettings, SECTIONS, settingsOf, type Setting, type Settings } from './settings.js';

const fieldOf = ({ path, label, hint, control, layout }: Setting) => (
  <Fragment key={path.join()}>
    {layout === 'own' ? (
      control
    ) : (
      <Field name={path} className={layout} label={label} hint={hint} isRequired>
        {control}
      </Field>
    )}
  </Fragment>
);

/** Made once, so that typing in one field does not draw all the others again. */
const PANELS = SECTIONS.map(({ title, about, settings }) => (
  <Panel key={title.en} title={t(title)} about={about && t(about)}>
    <div className="fields">{settings.map(fieldOf)}</div>
  </Panel>
));

/** Through JSON, a cleared field becomes an absent one, which the patch then removes. */
const asJson = (values: unknown) => JSON.parse(JSON.stringify(values)) as Settings;

export function PolicyEditor({ policy }: { policy: Policy }) {
  const { isAdmin } = useSession();
  const [form] = Form.useForm<Settings>();
  const saved = settingsOf(policy);
  const [draft, setDraft] = useState(saved);
  const patch = (mergePatch.generate(saved, draft) ?? {}) as Patch;
  const changes = changedSettings(saved, draft);
  const save = useAction(
    {
      act: (body: Patch) => api.PATCH('/v1/policy', { body }),
      done: t({ zh: '新版本已生效', en: 'The new version applies' }),
    },
    { showsOwnError: true },
  );
  function discard() {
    form.resetFields();
    setDraft(saved);
    save.reset();
  }
  return (
    <div className="columns leaning">
      <Form
        form={form}
        name="policy"
        layout="vertical"
        className="stack"
        requiredMark={false}
        scrollToFirstError
        initialValues={saved}
        onValuesChange={() => setDraft(asJson(form.getFieldsValue(true)))}
      >
        {PANELS}
        {changes.length > 0 && (
          <div className="panel save-bar stack close">
            <PolicyFailure error={save.error} />
            <div className="row">
              <span className="grow">
                {t({ zh: '已修改：', en: 'Changed: ' }) + listed(changes.map(({ label }) => t(label)))}
              </span>
              <Button onClick={discard}>{t({ zh: '放弃修改', en: 'Discard' })}</Button>
              {isAdmin && (
                <Button
                  type="primary"
                  loading={save.isPending}
                  onClick={() =>
                    void form.validateFields().then(
                      () => save.mutate(patch),
                      () => save.reset(),
                    )
                  }
                >
                  {t({ zh: '保存并生效', en: 'Save and apply' })}
                </Button>
              )}
            </div>
          </div>
        )}
      </Form>
      <div>
        <div className="sticky">
          <DraftPreview patch={patch} version={policy.version} />
        </div>
      </div>
    </div>
  );
}
