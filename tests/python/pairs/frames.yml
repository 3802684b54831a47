# For each language, the text that stands before a pair's difference and the text after it. A model wrote them.
en:
  - The depot opens early on weekdays, and every driver signs the book at the gate before going in to load.
  - Questions about these arrangements go to the duty manager, who answers them on the same working day.
de:
  - Die Verwaltung informiert alle Bewohner über die geplanten Arbeiten am Haus und bittet dafür um Verständnis.
  - Bei weiteren Fragen wenden Sie sich bitte an das Büro im Erdgeschoss, das jeden Vormittag geöffnet ist.
fr:
  - La mairie informe les habitants que les travaux de la place commenceront dès que le temps le permettra.
  - Pour toute question, adressez-vous au bureau du rez-de-chaussée, qui est ouvert tous les matins de la semaine.
es:
  - El ayuntamiento informa a los vecinos de que las obras de la plaza empezarán en cuanto el tiempo lo permita.
  - Para cualquier consulta pueden acudir a la oficina de la planta baja, que abre todas las mañanas de la semana.
nl:
  - De gemeente laat alle bewoners weten dat het werk aan het plein begint zodra het weer dat toelaat.
  - Voor vragen kunt u terecht bij het kantoor op de begane grond, dat elke ochtend van de week open is.
ro:
  - Primăria anunță locuitorii că lucrările din centru vor începe de îndată ce vremea va permite acest lucru.
  - Pentru orice întrebare vă rugăm să mergeți la biroul de la parter, care este deschis în fiecare dimineață.
tr:
  - Belediye, meydandaki çalışmaların hava koşulları uygun olur olmaz başlayacağını bütün sakinlere duyurur.
  - Her türlü sorunuz için haftanın her sabahı açık olan zemin kattaki büroya başvurabilir ve bilgi alabilirsiniz.
ru:
  - Администрация сообщает жителям, что работы на площади начнутся, как только это позволит погода в городе.
  - По всем вопросам обращайтесь в кабинет на первом этаже, который открыт каждое утро в течение всей недели.
el:
  - Ο δήμος ενημερώνει τους κατοίκους ότι οι εργασίες στην πλατεία θα αρχίσουν μόλις το επιτρέψει ο καιρός.
  - Για κάθε ερώτηση απευθυνθείτε στο γραφείο του ισογείου, το οποίο είναι ανοιχτό κάθε πρωί της εβδομάδας.
ar:
  - تعلن البلدية لجميع السكان أن الأعمال في الساحة العامة سوف تبدأ عندما تسمح الأحوال الجوية بذلك.
  - للاستفسار يرجى مراجعة المكتب في الطابق الأرضي وهو مفتوح كل صباح طوال أيام الأسبوع لجميع المواطنين.
fa:
  - شهرداری به همه ساکنان اطلاع داد که کار در میدان اصلی شهر پس از بهتر شدن هوا آغاز خواهد شد.
  - برای هر پرسشی به دفتر طبقه همکف مراجعه کنید که هر روز صبح در تمام هفته برای همه مردم باز است.
he:
  - העירייה מודיעה לכל התושבים כי העבודות בכיכר המרכזית יתחילו ברגע שמזג האוויר יאפשר זאת לעובדים.
  - בכל שאלה אפשר לפנות למשרד בקומת הקרקע, והוא פתוח בכל בוקר במשך כל ימות השבוע לכל הציבור.
hi:
  - नगर पालिका सभी निवासियों को सूचित करती है कि मौसम ठीक होते ही चौक पर काम शुरू कर दिया जाएगा।
  - किसी भी प्रश्न के लिए भूतल के कार्यालय में आइए जो सप्ताह के हर दिन सुबह खुला रहता है।
th:
  - เทศบาลขอแจ้งให้ประชาชนทุกคนทราบว่างานปรับปรุงลานกลางเมืองจะเริ่มขึ้นเมื่ออากาศดี
  - หากมีข้อสงสัยโปรดติดต่อสำนักงานชั้นล่างซึ่งเปิดทุกเช้าตลอดทั้งสัปดาห์
zh:
  - 物业管理处通知各位住户，小区广场的维修工作将在天气好转以后开始进行。
  - 如果您还有其他问题，请在工作时间到一楼的办公室咨询，我们会尽快答复。
ja:
  - 管理事務所から住民の皆さまにお知らせします。広場の工事は天候が回復してから始まります。
  - ご不明な点がありましたら、一階の窓口までお気軽にお問い合わせください。
ko:
  - 관리 사무소는 날씨가 좋아지는 대로 광장 보수 공사를 시작할 예정이라고 모든 주민에게 알려 드립니다.
  - 궁금한 점이 있으시면 매일 아침 문을 여는 일층 사무실로 언제든지 문의해 주시기 바랍니다.
